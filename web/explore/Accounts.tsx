// What a pass or one of its steps did, in words.

import type { JSX } from "preact";
import type { Count, Stage, StepInfo } from "../engine/protocol.ts";
import { session } from "../playground/document.ts";
import { complain, notify } from "../playground/notice.ts";
import { Message } from "../ui/Message.tsx";
import { ask } from "./historian.ts";
import { choose } from "./pointing.ts";
import { moment, selected } from "./shown.ts";

export function StageAccount({ stage }: { stage: Stage }): JSX.Element {
  if (stage.hasFailed)
    return <p class="error">This pass failed, as Diagnostics says. This is the IR that it was given.</p>;
  if (!stage.hasRun) return <p>This pass did not run: it found no op to run on, or an earlier one failed.</p>;
  if (!stage.hasChanged) return <p>This pass changed nothing.</p>;
  return <Counts counts={stage.counts} />;
}

export function Counts({ counts }: { counts: Count[] }): JSX.Element {
  return (
    <p class="counts">
      {counts.map(({ op, before, after }) => (
        <span key={op}>
          <code>{op}</code>{" "}
          <b class={after > before ? "fine" : "error"}>
            {after > before ? `+${after - before}` : `−${before - after}`}
          </b>{" "}
        </span>
      ))}
      {counts.length === 0 && "There are as many ops of each kind as before."}
    </p>
  );
}

async function switchOff(pattern: string): Promise<void> {
  const state = session.state.peek();
  const { steps: old, flags, dialect, patterns } = state;
  const { steps } = await ask("withoutPattern", [{ steps: old, flags }, dialect, patterns, pattern]);
  if (state !== session.state.peek()) return;
  const selection = steps.find((_, at) => old[at] === selected.peek());
  const stage = moment.peek()?.stage;
  session.update({ steps });
  selected.value = selection;
  // Another step now has this one's number.
  moment.value = stage === undefined ? undefined : { stage };
  const undo = (): void => {
    if (session.state.peek().steps === steps) session.update({ steps: old });
  };
  notify({ text: `${pattern} is switched off.`, action: { label: "Undo", run: undo } });
}

/** The words before the reason of a step. */
function leadOf({ isRollback, isUndone }: StepInfo): string {
  if (isRollback) return "Undone, because ";
  return isUndone ? "This is later undone, because " : "";
}

export function StepAccount({ step }: { step: StepInfo }): JSX.Element {
  const { name, law, op, line, canSwitchOff, reason } = step;
  const lead = leadOf(step);
  return (
    <>
      <p>
        <code class="name">{name}</code>
        {op && [" on ", <code key="op">{op}</code>]}{" "}
        {line && (
          <button type="button" class="soft" onClick={() => choose({ side: "input", line })}>
            from line {line}
          </button>
        )}{" "}
        {canSwitchOff && (
          <button type="button" class="soft" onClick={() => switchOff(name).catch(complain)}>
            Switch off
          </button>
        )}
      </p>
      {(reason || lead) && (
        <p class={lead && "warning"}>
          <Message text={`${lead}${reason ?? "its pass could not go on"}.`} />
        </p>
      )}
      {law && (
        <p class="law">
          <Message text={law} />
        </p>
      )}
    </>
  );
}
