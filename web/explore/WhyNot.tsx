// What happened to the op under the cursor, and why each rewrite that could apply to it does not.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Attempt, Verdict } from "../engine/protocol.ts";
import { session } from "../playground/document.ts";
import { view } from "../playground/openTabs.ts";
import { Message } from "../ui/Message.tsx";
import { requestOf, type State, stepsOf } from "../ui/state.ts";
import { ask, useAnswer } from "./historian.ts";
import { isLog } from "./log.ts";
import { Empty } from "./parts.tsx";
import { choose, chosen, type Spot } from "./pointing.ts";
import { moment, select, selected, shown } from "./shown.ts";

/** So many lines of the output can be picked, around the one that is. */
const MAX_PICKS = 1000;

export function WhyNot(): JSX.Element {
  const { state, isStale } = shown.value;
  const side = chosen.value?.side;
  // The last good output is not that of this run, and a log's text is not the input of its row.
  const isOfOtherText = side === "output" ? isStale : isLog.value;
  const spot = isOfOtherText ? undefined : chosen.value;
  const answer = useAnswer(async () => {
    if (!state || !spot) return undefined;
    const verdict = await ask("verdict", [requestOf(state), spot.line, spot.side === "output"]);
    return verdict && { verdict, spot, state };
  }, [state, spot?.side, spot?.line]);
  return (
    <>
      <OutputPicker line={spot?.side === "output" ? spot.line : undefined} />
      {spot && answer.value ? (
        <Explanation {...answer.value} />
      ) : (
        <Empty answer={answer}>
          {isStale
            ? "This run has no output. If a pass failed, put the cursor on an op of the input to see what became of it until then."
            : "Put the cursor on an op of the input, or pick one of the output, to see what rewrote it and why nothing else did."}
        </Empty>
      )}
    </>
  );
}

/** The output is behind this view, so its lines are offered here. */
function OutputPicker({ line }: { line: number | undefined }): JSX.Element {
  const { output, isStale } = shown.value;
  const from = Math.max(0, Math.floor((line ?? 0) / (MAX_PICKS / 2) - 1) * (MAX_PICKS / 2));
  const lines = useMemo(() => output.split("\n", from + MAX_PICKS).slice(from), [output, from]);
  return (
    <div class="view-bar">
      <select
        class="wide"
        aria-label="Op of the output"
        disabled={isStale}
        value={line ?? ""}
        onChange={(event) => choose({ side: "output", line: Number(event.currentTarget.value) })}
      >
        <option value="" disabled>
          Pick an op of the output…
        </option>
        {lines.map(
          (text, at) =>
            (/\w/.test(text) || from + at + 1 === line) && (
              <option key={at} value={from + at + 1}>
                {from + at + 1}: {text.trim().slice(0, 90)}
              </option>
            ),
        )}
      </select>
    </div>
  );
}

function Explanation({ verdict, spot, state }: { verdict: Verdict; spot: Spot; state: State }): JSX.Element {
  const { op, isGone, failedPass, events, refusals, attempts } = verdict;
  const byPromise = attempts.toSorted((a, b) => Number(a.reason !== undefined) - Number(b.reason !== undefined));
  const result = failedPass ? `what ${failedPass} was given` : "the result";
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, by keyboard too
    <section class="why" aria-label="Why not?" tabIndex={0}>
      <h2>
        <code>{op}</code> on line {spot.line} of the {spot.side}
        {spot.side === "input" && ` is ${isGone ? "not " : ""}in ${result}`}
      </h2>
      {failedPass && <p class="error">That pass failed, so the rewrites are tried on the IR before it.</p>}
      {events.length > 0 && <h3>What happened</h3>}
      <ul aria-label="What happened">
        {events.map((event) => (
          <EventRow key={`${event.stage}.${event.index}`} event={event} />
        ))}
      </ul>
      {refusals.length > 0 && <h3>What passes said</h3>}
      <ul aria-label="What passes said">
        {refusals.map((attempt) => (
          <AttemptRow key={attempt.reason} {...{ attempt, state }} />
        ))}
      </ul>
      {attempts.length > 0 && <h3>Each rewrite for this kind of op</h3>}
      <ul aria-label="Rewrites">
        {byPromise.map((attempt, index) => (
          <AttemptRow key={index} {...{ attempt, state }} />
        ))}
      </ul>
    </section>
  );
}

function EventRow({ event: { pass, stage, index, step } }: { event: Verdict["events"][number] }): JSX.Element {
  const show = (): void => {
    moment.value = { stage, step: index };
    view.value = "Changes";
  };
  return (
    <li>
      <code class={step.isUndone ? "name undone" : "name"}>{step.name}</code>
      <span class="law">
        <Message text={step.law} />
      </span>
      <span>
        <button type="button" class="soft" onClick={show}>
          Step {index + 1} of {pass}
        </button>
        {step.isUndone && <Message text={` Undone, because ${step.reason}.`} />}
      </span>
    </li>
  );
}

/** Adds a step after those of `state`, which is the run that the op was counted in. */
function apply(text: string, state: State): void {
  const { steps } = session.state.peek();
  const added = stepsOf([text]);
  session.update({ steps: steps.toSpliced(state.steps.length, 0, ...added) });
  if (selected.peek()) select(added[0]);
}

function AttemptRow({ attempt: { name, law, reason, step }, state }: { attempt: Attempt; state: State }): JSX.Element {
  const now = session.state.value;
  const end = selected.value ? now.steps.indexOf(selected.value) + 1 : now.steps.length;
  const hasSameSteps = state.steps.length === end && state.steps.every((other, at) => other === now.steps[at]);
  const isCurrent = hasSameSteps && state.source === now.source;
  return (
    <li>
      <code class="name">{name}</code>
      <span class="law">
        <Message text={law} />
      </span>
      {reason === undefined ? (
        <span class="fine">
          It would apply.{" "}
          {step && !isLog.value && (
            <button
              type="button"
              class="soft"
              aria-label={`Apply ${name}`}
              disabled={!isCurrent}
              onClick={() => apply(step, state)}
            >
              Apply
            </button>
          )}
        </span>
      ) : (
        <Message text={`No: ${reason}.`} />
      )}
    </li>
  );
}
