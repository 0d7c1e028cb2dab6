// The passes of a run, the steps of one pass, and the change that one of those made.

import { ChevronLeft, ChevronRight, Undo2 } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Stage, StepInfo } from "../engine/protocol.ts";
import { session } from "../playground/document.ts";
import { IconButton } from "../playground/IconButton.tsx";
import { duration, Message } from "../ui/Diagnostics.tsx";
import { ask, moment, useAnswer } from "./ask.ts";
import { DiffView } from "./Diff.tsx";
import { Empty } from "./Empty.tsx";
import { choose } from "./pointing.ts";

/** So many steps are listed at once, around the one that is shown. */
const PAGE = 100;

export function Timeline(): JSX.Element {
  const answer = useAnswer(async (run): Promise<Stage[]> => {
    const rows = await ask("logRows", run[0]);
    const rest = { step: undefined, hasRun: true, milliseconds: 0, steps: 0, rollbacks: [] };
    return rows.length > 0 ? rows.map((row) => ({ ...row, ...rest })) : ask("stages", run);
  }, []);
  const stages = answer.value ?? [];
  const notable = [stages.findIndex((stage) => stage.hasFailed), stages.findIndex((stage) => stage.hasChanged), 0];
  const index = moment.value && stages[moment.value.stage] ? moment.value.stage : (notable.find((at) => at >= 0) ?? 0);
  const stage = stages[index];
  if (!stage) return <Empty answer={answer}>No pass has run. Add one, or mend the errors under Diagnostics.</Empty>;

  const wanted = moment.value?.stage === index ? moment.value.step : undefined;
  const step = wanted !== undefined && wanted < stage.steps ? wanted : undefined;
  return (
    <div class="timeline">
      <ol class="choices" aria-label="Stages">
        {stages.map((other, at) => (
          <StageRow key={at} stage={other} isCurrent={at === index} onClick={() => go(at, -1)} />
        ))}
      </ol>
      <StageView {...{ stage, index, step }} />
    </div>
  );
}

/** The step before the first stands for the whole stage. */
function go(stage: number, step: number): void {
  moment.value = step < 0 ? { stage } : { stage, step };
}

function StageRow({ stage, isCurrent, onClick }: { stage: Stage; isCurrent: boolean; onClick(): void }): JSX.Element {
  const { name, milliseconds, hasChanged, hasFailed, ops, counts } = stage;
  const before = counts.reduce((sum, { before, after }) => sum + before - after, ops);
  const outcome = hasFailed ? "failed" : hasChanged ? `${before} → ${ops} ops` : "no change";
  return (
    <li>
      <button
        type="button"
        class={hasFailed ? "failed" : hasChanged ? "" : "idle"}
        aria-current={isCurrent}
        onClick={onClick}
      >
        <code>{name}</code>{" "}
        <small>{[outcome, ...(milliseconds === 0 ? [] : [duration(milliseconds)])].join(" · ")}</small>
      </button>
    </li>
  );
}

function StageView({ stage, index, step }: { stage: Stage; index: number; step: number | undefined }): JSX.Element {
  const at = step ?? -1;
  const from = Math.max(0, Math.round((2 * at) / PAGE) * (PAGE / 2) - PAGE / 2);
  const shown = useAnswer(
    async (run) => {
      const [change, steps] = await Promise.all([
        ask("logDiff", run[0], index, undefined).then((diff) => diff ?? ask("diff", run, index, step)),
        ask("steps", run, index, from, from + PAGE),
      ]);
      return { change, steps, from, step };
    },
    [index, step],
  );
  const info = shown.value?.step === undefined ? undefined : shown.value.steps[shown.value.step - shown.value.from];
  const rollback = stage.rollbacks.find((other) => other > at) ?? stage.rollbacks[0];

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
  }, [shown]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const by = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    go(index, Math.min(at + by, stage.steps - 1));
  };

  return (
    <>
      {stage.steps > 0 && (
        <div class="steps">
          <div class="scrubber">
            <IconButton
              label="Previous step"
              icon={<ChevronLeft />}
              disabled={at < 0}
              onClick={() => go(index, at - 1)}
            />
            <input
              type="range"
              aria-label="Step"
              aria-valuetext={at < 0 ? "Whole pass" : `${at + 1} of ${stage.steps}`}
              min={0}
              max={stage.steps}
              value={at + 1}
              onInput={(event) => go(index, event.currentTarget.valueAsNumber - 1)}
            />
            <IconButton
              label="Next step"
              icon={<ChevronRight />}
              disabled={at + 1 >= stage.steps}
              onClick={() => go(index, at + 1)}
            />
          </div>
          {rollback !== undefined && (
            <button type="button" class="rollbacks" onClick={() => go(index, rollback)}>
              <Undo2 /> Next rollback (of {stage.rollbacks.length})
            </button>
          )}
          <ol class="choices" aria-label="Steps" ref={list} onKeyDown={onKeyDown}>
            {[undefined, ...(shown.value?.steps ?? [])].map((other, offset) => {
              const number = other ? (shown.value?.from ?? 0) + offset - 1 : -1;
              const isCurrent = number === (shown.value?.step ?? -1);
              return (
                <li key={number}>
                  <button
                    type="button"
                    aria-current={isCurrent}
                    tabIndex={isCurrent ? 0 : -1}
                    onClick={() => go(index, number)}
                  >
                    {other ? (
                      <StepLabel number={number + 1} step={other} />
                    ) : (
                      `Whole pass (${stage.steps} ${stage.steps > 1 ? "steps" : "step"})`
                    )}
                  </button>
                </li>
              );
            })}
          </ol>
        </div>
      )}
      <div class="change">
        <div class="account" role="status">
          {shown.failure ?? (info ? <StepAccount step={info} /> : <StageAccount stage={stage} />)}
        </div>
        {shown.value?.change && <DiffView diff={shown.value.change} />}
      </div>
    </>
  );
}

function StepLabel({ number, step }: { number: number; step: StepInfo }): JSX.Element {
  return (
    <>
      <small class="number">{number}</small>{" "}
      <code
        class={step.isUndone ? "undone" : step.isRollback ? "warning" : ""}
      >{`${step.isRollback ? "undo " : ""}${step.name}`}</code>{" "}
      <small>{step.op}</small>
    </>
  );
}

function StageAccount({ stage }: { stage: Stage }): JSX.Element {
  if (stage.hasFailed)
    return <p class="error">This pass failed, as Diagnostics says. This is the IR that it was given.</p>;
  if (!stage.hasChanged) return <p>This pass changed nothing.</p>;
  return (
    <p class="counts">
      {stage.counts.map(({ op, before, after }) => (
        <span key={op}>
          <code>{op}</code>{" "}
          <b class={after > before ? "fine" : "error"}>
            {after > before ? `+${after - before}` : `−${before - after}`}
          </b>{" "}
        </span>
      ))}
      {stage.counts.length === 0 && "There are as many ops of each kind as before."}
    </p>
  );
}

function StepAccount({ step }: { step: StepInfo }): JSX.Element {
  const { name, law, op, line, isRollback, isUndone, canSwitchOff, reason } = step;
  const switchOff = async (): Promise<void> => {
    const { steps, flags, dialect, patterns } = session.state.value;
    session.update(await ask("withoutPattern", { steps, flags }, dialect, patterns, name));
  };
  const lead = isRollback ? "Undone, because " : isUndone ? "This is later undone, because " : "";
  return (
    <>
      <p>
        <code class="name">{name}</code>
        {op && [" on ", <code key="op">{op}</code>]}
        {line && (
          <button type="button" onClick={() => choose({ side: "input", line })}>
            from line {line}
          </button>
        )}
        {canSwitchOff && (
          <button type="button" onClick={switchOff}>
            Switch off
          </button>
        )}
      </p>
      {law && (
        <p class="law">
          <Message text={law} />
        </p>
      )}
      {(reason || lead) && (
        <p class={lead && "warning"}>
          <Message text={`${lead}${reason ?? "its pass could not go on"}.`} />
        </p>
      )}
    </>
  );
}
