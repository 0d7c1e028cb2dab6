// The ways through the steps of a pass: a slider, and a list.

import { ChevronLeft, ChevronRight, Undo2 } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Stage, StepInfo } from "../engine/protocol.ts";
import { IconButton } from "../playground/IconButton.tsx";
import { counted } from "../ui/words.ts";
import { moment } from "./shown.ts";

/** So many steps are listed at once, around the one that is shown. */
export const PAGE = 100;

/** The first step to list. It moves by half a page at a time. */
export function pageAround(step: number): number {
  const half = PAGE / 2;
  return Math.max(0, Math.round(step / half) - 1) * half;
}

/** The step before the first stands for the whole stage. */
export function goTo(stage: number, step: number): void {
  moment.value = step < 0 ? { stage } : { stage, step };
}

interface Props {
  stage: Stage;
  index: number;
  at: number;
}

export function Scrubber({ stage, index, at }: Props): JSX.Element {
  const rollback = stage.rollbacks.find((other) => other > at) ?? stage.rollbacks[0];
  return (
    <div class="scrubber" data-repeats>
      <IconButton label="Previous step" icon={<ChevronLeft />} disabled={at < 0} onClick={() => goTo(index, at - 1)} />
      <input
        type="range"
        aria-label="Step"
        aria-valuetext={at < 0 ? "Whole pass" : `${at + 1} of ${stage.steps}`}
        min={0}
        max={stage.steps}
        value={at + 1}
        onInput={(event) => goTo(index, event.currentTarget.valueAsNumber - 1)}
      />
      <IconButton
        label="Next step"
        icon={<ChevronRight />}
        disabled={at + 1 >= stage.steps}
        onClick={() => goTo(index, at + 1)}
      />
      {rollback !== undefined && (
        <button
          type="button"
          class="warning"
          title="Next rollback"
          aria-label={`Next rollback (of ${stage.rollbacks.length})`}
          onClick={() => goTo(index, rollback)}
        >
          <Undo2 /> {stage.rollbacks.length}
        </button>
      )}
    </div>
  );
}

interface Listed {
  steps: StepInfo[];
  /** The number of the first. */
  from: number;
  step: number | undefined;
}

export function StepList({ stage, index, at, listed }: Props & { listed: Listed }): JSX.Element {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const row = list.current?.querySelector<HTMLElement>("[aria-current=true]");
    if (!list.current || !row) return;
    const { scrollTop, clientHeight } = list.current;
    list.current.scrollTop = Math.max(
      Math.min(scrollTop, row.offsetTop),
      row.offsetTop + row.offsetHeight - clientHeight,
    );
    if (list.current.contains(document.activeElement)) row.focus({ preventScroll: true });
  }, [listed]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const by = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    goTo(index, Math.min(at + by, stage.steps - 1));
  };
  const row = (number: number, content: JSX.Element | string): JSX.Element => {
    const isCurrent = number === (listed.step ?? -1);
    return (
      <li key={number}>
        <button
          type="button"
          aria-current={isCurrent}
          tabIndex={isCurrent ? 0 : -1}
          onClick={() => goTo(index, number)}
        >
          {content}
        </button>
      </li>
    );
  };
  return (
    <ol class="steps" aria-label="Steps" ref={list} onKeyDown={onKeyDown}>
      {row(-1, `Whole pass (${counted(stage.steps, "step")})`)}
      {listed.steps.map((step, offset) =>
        row(listed.from + offset, <StepLabel number={listed.from + offset + 1} step={step} />),
      )}
    </ol>
  );
}

function StepLabel({ number, step }: { number: number; step: StepInfo }): JSX.Element {
  const name = step.isRollback ? `undo ${step.name}` : step.name;
  const kind = step.isRollback ? "warning" : "";
  return (
    <>
      <small class="number">{number}</small> <code class={step.isUndone ? "undone" : kind}>{name}</code>{" "}
      <small>{step.op}</small>
    </>
  );
}
