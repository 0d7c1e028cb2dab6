import type { ComponentChildren, JSX } from "preact";
import { Message } from "./Message.tsx";
import type { Place, Problem, Problems, TextName } from "./problems.ts";
import type { Result, Session } from "./session.ts";
import { passesOf } from "./state.ts";
import { checkTally, counted, duration } from "./words.ts";

const MAX_LISTED = 200;

interface Props {
  session: Session;
  problems: Problems;
  /** Fixes are offered only in texts that can be edited. */
  isFixed?(input: TextName): boolean;
  /** More for its bar. */
  children?: ComponentChildren;
}

export function Diagnostics({ session, problems, isFixed, children }: Props): JSX.Element {
  const result = session.result.value;
  const failure = session.failure.value;
  const list = problems.list.value;
  return (
    <div class="pane diagnostics">
      <div class="pane-bar">
        <span class="caption">Diagnostics</span>
        <span class={`status ${failure ? "error" : moodOf(result)}`} role="status">
          {failure ? "No result" : summary(result)}
        </span>
        {children}
        <Activity session={session} />
      </div>
      <ul aria-label="Diagnostics" tabIndex={list.length > 0 ? 0 : undefined}>
        {failure && (
          <li class="offer">
            <span class="severity error">error</span>
            <span>{failure} Your text is kept.</span>
            <button type="button" onClick={() => session.update({})}>
              Run again
            </button>
          </li>
        )}
        {list.slice(0, MAX_LISTED).map((problem, index) => (
          <Item key={index} {...{ problem, problems }} canMend={!isFixed?.(problem.input)} />
        ))}
        {list.length > MAX_LISTED && <li class="row">and {list.length - MAX_LISTED} more</li>}
        {result && <MissingPasses {...{ session, result }} />}
      </ul>
    </div>
  );
}

/** What the engine is doing, if that takes a while, or else how long it took. */
function Activity({ session }: { session: Session }): JSX.Element {
  const activity = session.activity.value;
  if (activity === "loading") return <progress aria-label="Loading the engine" />;
  if (activity === "slow") {
    return (
      <span class="progress">
        <span>Running {session.pass.value ? <code>{session.pass}</code> : "the parser"}…</span>
        <button type="button" onClick={() => session.cancel()}>
          Cancel
        </button>
      </span>
    );
  }
  const result = session.settled.value;
  return <span class="timing">{result && duration(result.milliseconds)}</span>;
}

function MissingPasses({ session, result }: { session: Session; result: Result }): JSX.Element | null {
  const missing = passesOf(result.state).filter((text) => result.missing.includes(text));
  if (missing.length === 0) return null;
  const runWithout = (): void => {
    const steps = session.steps
      .peek()
      .map((step) => (missing.includes(step.text) ? { ...step, enabled: false } : step));
    session.update({ steps });
  };
  return (
    <li class="offer">
      <span class="severity help">help</span>
      <span>
        <code>{missing.join(", ")}</code> {missing.length > 1 ? "are" : "is"} not in irlab.
      </span>
      <button type="button" onClick={runWithout}>
        Run without {missing.length > 1 ? "them" : "it"}
      </button>
    </li>
  );
}

function Item({ problem, problems, canMend }: { problem: Problem; problems: Problems; canMend: boolean }): JSX.Element {
  const { severity, notes, help, fix } = problem;
  return (
    <li>
      <Row kind={severity} place={problem} problems={problems} />
      {notes.map((note, index) => (
        <Row key={index} kind="note" place={note} problems={problems} />
      ))}
      {help && (
        <div class="offer">
          <span class="severity help">help</span> <Message text={help} />
          {fix && canMend && (
            // Another fix in this row gets another button, so that a click that has begun cannot choose it.
            <button
              key={fix.text}
              type="button"
              aria-disabled={!problems.isFresh.value}
              onClick={() => problems.mend(problem)}
            >
              Change to <code>{fix.text}</code>
            </button>
          )}
        </div>
      )}
    </li>
  );
}

function Row({ kind, place, problems }: { kind: string; place: Place; problems: Problems }): JSX.Element {
  const { message, input, line, column } = place;
  const content = (
    <>
      <span class={`severity ${kind}`}>{kind}</span> <Message text={message} />
    </>
  );
  if (!line) return <div class="row">{content}</div>;
  const position = `${line}:${column}`;
  return (
    <button type="button" class="row" onClick={() => problems.reveal(place)}>
      {content} <span class="place">{input === "program" ? position : `${input} ${position}`}</span>
    </button>
  );
}

function moodOf(result: Result | undefined): string {
  if (!result) return "waiting";
  if (!result.success) return "error";
  return result.diagnostics.length > 0 ? "warning" : "fine";
}

function summary(result: Result | undefined): string {
  if (!result) return "Loading…";
  const counts = (["error", "warning", "remark"] as const).flatMap((kind) => {
    const count = result.diagnostics.filter(({ severity }) => severity === kind).length;
    return count === 0 ? [] : counted(count, kind);
  });
  if (result.checks.length > 0) counts.push(checkTally(result.checks));
  return counts.join(", ") || "No problems";
}
