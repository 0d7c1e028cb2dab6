// What happened to the op under the cursor, and why each rewrite that could apply to it does not.

import type { JSX } from "preact";
import type { Attempt, Verdict } from "../engine/protocol.ts";
import { session } from "../playground/document.ts";
import { Message } from "../ui/Diagnostics.tsx";
import { stepsOf } from "../ui/state.ts";
import { ask, moment, useAnswer, view } from "./ask.ts";
import { Empty } from "./Empty.tsx";
import { chosen } from "./pointing.ts";

export function WhyNot(): JSX.Element {
  const spot = chosen.value;
  const answer = useAnswer(
    async (run) => spot && ask("verdict", run, spot.line, spot.side === "output"),
    [spot?.side, spot?.line],
  );
  if (!answer.value) {
    return (
      <Empty answer={answer}>
        Put the cursor on an op, in the input or the output, to see what rewrote it and why nothing else did.
      </Empty>
    );
  }
  const { op, isGone, events, refusals, attempts } = answer.value;
  const byPromise = attempts.toSorted((a, b) => Number(a.reason !== undefined) - Number(b.reason !== undefined));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, by keyboard too
    <section class="why" aria-label="Why not?" tabIndex={0}>
      <h2>
        <code>{op}</code> on line {spot?.line} of the {spot?.side}
        {spot?.side === "input" && (isGone ? " is not in the result" : " is in the result")}
      </h2>
      {events.length > 0 && <h3>What happened</h3>}
      <ul aria-label="What happened">
        {events.map((event) => (
          <EventRow key={`${event.stage}.${event.index}`} event={event} />
        ))}
      </ul>
      {refusals.length > 0 && <h3>What passes said</h3>}
      <ul aria-label="What passes said">
        {refusals.map((attempt) => (
          <AttemptRow key={attempt.reason} attempt={attempt} />
        ))}
      </ul>
      {attempts.length > 0 && <h3>Each rewrite for this kind of op</h3>}
      <ul aria-label="Rewrites">
        {byPromise.map((attempt, index) => (
          <AttemptRow key={index} attempt={attempt} />
        ))}
      </ul>
    </section>
  );
}

function EventRow({ event: { pass, stage, index, step } }: { event: Verdict["events"][number] }): JSX.Element {
  const show = (): void => {
    [moment.value, view.value] = [{ stage, step: index }, "Timeline"];
  };
  return (
    <li>
      <code class={step.isUndone ? "name undone" : "name"}>{step.name}</code>
      <span class="law">
        <Message text={step.law} />
      </span>
      <span>
        <button type="button" onClick={show}>
          Step {index + 1} of {pass}
        </button>
        {step.isUndone && <Message text={` Undone, because ${step.reason}.`} />}
      </span>
    </li>
  );
}

function AttemptRow({ attempt: { name, law, reason, step } }: { attempt: Attempt }): JSX.Element {
  const apply = (): void => session.update({ steps: [...session.state.value.steps, ...stepsOf(step ? [step] : [])] });
  return (
    <li>
      <code class="name">{name}</code>
      <span class="law">
        <Message text={law} />
      </span>
      {reason === undefined ? (
        <span class="fine">
          It would apply.{" "}
          {step && (
            <button type="button" aria-label={`Apply ${name}`} onClick={apply}>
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
