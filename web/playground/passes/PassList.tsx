// The passes, each with its switch, its options and what it did. A click shows the IR after that pass.

import { X } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Stage } from "../../engine/protocol.ts";
import { runWitness, showStep, verdictOf } from "../../explore/meaning.ts";
import { select, selected, stagesOf } from "../../explore/shown.ts";
import type { Step } from "../../ui/state.ts";
import { session } from "../document.ts";
import { IconButton } from "../IconButton.tsx";
import { reduce } from "../Testing.tsx";
import { MeaningAccount, MeaningMark } from "./Meaning.tsx";
import { Outcome } from "./Outcome.tsx";
import { PassDetails } from "./PassDetails.tsx";

const DRAG_TYPE = "application/x-irlab-step";

/** Only for show: what stands before the name of a pass, the name, and what is in its braces. */
const LOOK = /^((?:[\w.]+\()*)([^{}(),]+)(?:\{(.*)\})?\)*$/s;

/** A step keeps its row, and so its focus, as it moves or changes. */
const rowKeys = new WeakMap<Step, number>();
let lastKey = 0;

function keyOf(step: Step): number {
  if (!rowKeys.has(step)) rowKeys.set(step, ++lastKey);
  return rowKeys.get(step) ?? 0;
}

function replace(step: Step, others: Step[]): void {
  const { steps } = session.state.peek();
  if (others[0]) rowKeys.set(others[0], keyOf(step));
  const wasSelected = selected.peek() === step;
  session.update({ steps: steps.flatMap((other) => (other === step ? others : [other])) });
  if (wasSelected) select(others.findLast(({ enabled }) => enabled) ?? others[0]);
}

function move(from: number, to: number): void {
  const { steps } = session.state.peek();
  session.update({ steps: steps.toSpliced(from, 1).toSpliced(to, 0, ...steps.slice(from, from + 1)) });
}

export function PassList(): JSX.Element {
  const steps = session.steps.value;
  const list = useRef<HTMLOListElement>(null);
  const count = useRef(steps.length);
  useLayoutEffect(() => {
    if (steps.length === count.current + 1)
      list.current?.querySelector(`[data-key="${lastKey}"]`)?.scrollIntoView({ block: "nearest" });
    count.current = steps.length;
  }, [steps.length]);
  return (
    <>
      <ol class="passes" aria-label="Passes" ref={list}>
        {steps.map((step, index) => (
          <PassRow key={keyOf(step)} step={step} index={index} isLast={index === steps.length - 1} />
        ))}
      </ol>
      {steps.length === 0 && <p class="hint">With no pass, the program is only verified and printed.</p>}
    </>
  );
}

function moodOf({ enabled }: Step, stages: Stage[], isMissing: boolean): string {
  if (!enabled) return "off";
  if (isMissing) return "missing";
  const isIdle = stages.length > 0 && stages.every((stage) => !stage.hasChanged && !stage.hasFailed);
  return isIdle ? "idle" : "on";
}

function PassRow({ step, index, isLast }: { step: Step; index: number; isLast: boolean }): JSX.Element {
  const { text, enabled } = step;
  const [, anchors = "", name = text, options = ""] = LOOK.exec(text) ?? [];
  const detail = [anchors.slice(0, -1).replaceAll("(", " › "), options.trim()].filter(Boolean).join(" · ");
  const isMissing = session.settled.value?.missing.includes(text) ?? false;
  const isSelected = selected.value === step;
  const stages = stagesOf(step);
  const [stage = 0, verdict] = verdictOf(stages) ?? [];
  const witness = verdict?.witness;
  const drop = ({ dataTransfer }: DragEvent): void => {
    if (dataTransfer?.types.includes(DRAG_TYPE)) move(Number(dataTransfer.getData(DRAG_TYPE)), index);
  };

  return (
    <li
      class={`pass ${moodOf(step, stages, isMissing)}`}
      data-key={keyOf(step)}
      aria-current={isSelected}
      onDragOver={(event) => event.preventDefault()}
      onDrop={drop}
    >
      {/* biome-ignore lint/a11y/noStaticElementInteractions: buttons move it too */}
      <div class="pass-line" draggable onDragStart={(event) => event.dataTransfer?.setData(DRAG_TYPE, String(index))}>
        <input
          type="checkbox"
          aria-label={text}
          checked={enabled}
          onChange={() => replace(step, [{ text, enabled: !enabled }])}
        />
        <button
          type="button"
          class="pass-name"
          title={text}
          aria-expanded={isSelected}
          onClick={() => select(isSelected ? undefined : step)}
        >
          <span class="unseen">Show the IR after </span>
          <code>{name}</code>
          {isMissing ? (
            <small class={enabled ? "outcome error" : "outcome"}>not in irlab</small>
          ) : (
            <Outcome stages={stages} />
          )}
          {detail && <small class="options">{detail}</small>}
        </button>
        <MeaningMark verdict={verdict} />
        <IconButton label={`Remove ${text}`} icon={<X />} onClick={() => replace(step, [])} />
      </div>
      {verdict && (witness || isSelected) && (
        <MeaningAccount verdict={verdict}>
          {witness && (
            <>
              <button type="button" class="soft" onClick={() => showStep(step, stage, witness.step)}>
                Show the step
              </button>
              <button type="button" class="soft" onClick={() => runWitness(step, witness)}>
                Run this input
              </button>
              <button type="button" class="soft" onClick={() => reduce()}>
                Reduce
              </button>
            </>
          )}
        </MeaningAccount>
      )}
      {isSelected && (
        <PassDetails
          {...{ step, name, stages }}
          onReplace={(others) => replace(step, others)}
          onEarlier={index > 0 ? () => move(index, index - 1) : undefined}
          onLater={isLast ? undefined : () => move(index, index + 1)}
        />
      )}
    </li>
  );
}
