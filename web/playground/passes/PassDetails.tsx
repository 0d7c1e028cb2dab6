// The pass that is selected: what it is for, its text with its options, and its place.

import { useSignal } from "@preact/signals";
import { ArrowDown, ArrowUp } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { engine } from "../../engine/browser.ts";
import type { Stage } from "../../engine/protocol.ts";
import { Message } from "../../ui/Message.tsx";
import type { Step } from "../../ui/state.ts";
import { duration } from "../../ui/words.ts";
import { IconButton } from "../IconButton.tsx";
import { complain } from "../notice.ts";
import { column, view } from "../openTabs.ts";
import { PassOptions } from "./PassOptions.tsx";
import { loadPasses, passes } from "./PassPicker.tsx";

interface Props {
  step: Step;
  name: string;
  stages: Stage[];
  onReplace(steps: Step[]): void;
  onEarlier: (() => void) | undefined;
  onLater: (() => void) | undefined;
}

export function PassDetails({ step, name, stages, onReplace, onEarlier, onLater }: Props): JSX.Element {
  const typed = useSignal<string | undefined>(undefined);
  const box = useRef<HTMLDivElement>(null);
  const info = passes.value?.find((pass) => pass.name === name);
  useEffect(loadPasses, []);
  useLayoutEffect(() => box.current?.parentElement?.scrollIntoView({ block: "nearest" }), [info]);

  const commit = async (): Promise<void> => {
    const text = typed.value;
    if (text === undefined) return;
    const { setup } = await engine.call("retype", [{ steps: [], flags: [] }, text]);
    if (typed.value !== text) return;
    typed.value = undefined;
    if (setup.steps.length > 0) onReplace(setup.steps.map((other) => ({ ...other, enabled: step.enabled })));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Escape") typed.value = undefined;
    if (event.key !== "Enter") return;
    event.preventDefault();
    commit().catch(complain);
  };
  /** The focus stays on the button, so that its key can be pressed again. */
  const mover = (where: string, icon: JSX.Element, act: (() => void) | undefined): JSX.Element => {
    const onClick = ({ currentTarget }: Event): void => {
      act?.();
      requestAnimationFrame(() => (currentTarget as HTMLElement).focus());
    };
    return <IconButton label={`Move ${step.text} ${where}`} icon={icon} disabled={!act} onClick={onClick} />;
  };
  const showChanges = (): void => {
    view.value = "Changes";
    column.value = "Result";
  };
  const text = typed.value ?? step.text;

  return (
    <div class="pass-details" ref={box}>
      {info && (
        <p>
          <Message text={info.summary} />
        </p>
      )}
      <div class="growing" data-text={text}>
        <textarea
          aria-label="Pass and options"
          rows={1}
          spellcheck={false}
          autocapitalize="off"
          value={text}
          onInput={(event) => (typed.value = event.currentTarget.value)}
          onBlur={() => commit().catch(complain)}
          onKeyDown={onKeyDown}
        />
      </div>
      {info && info.options.length > 0 && (
        <details>
          <summary>Its options</summary>
          <PassOptions
            text={step.text}
            options={info.options}
            onChange={(change) => change(step.text).then((text) => onReplace([{ ...step, text }]), complain)}
          />
        </details>
      )}
      <div class="pass-tools">
        {stages.some((stage) => stage.hasRun) && (
          <>
            <button type="button" class="soft" onClick={showChanges}>
              Show its changes
            </button>
            <span class="timing">{duration(stages.reduce((sum, stage) => sum + stage.milliseconds, 0))}</span>
          </>
        )}
        {mover("earlier", <ArrowUp />, onEarlier)}
        {mover("later", <ArrowDown />, onLater)}
      </div>
    </div>
  );
}
