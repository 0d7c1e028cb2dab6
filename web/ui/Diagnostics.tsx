import type { ComponentChildren, JSX } from "preact";
import type { Diagnostic, Note } from "../engine/protocol.ts";
import { Message } from "./Message.tsx";
import type { Result, Session } from "./session.ts";
import { checkTally, counted, duration } from "./words.ts";

const MAX_LISTED = 200;

interface Props {
  session: Session;
  onReveal(place: Note): void;
  /** Without it, no fixes are offered. */
  onFix: ((diagnostic: Diagnostic) => void) | undefined;
  /** More for its bar. */
  children?: ComponentChildren;
}

export function Diagnostics({ session, onReveal, onFix, children }: Props): JSX.Element {
  const [result, failure] = [session.result.value, session.failure.value];
  const diagnostics = result?.diagnostics ?? [];
  const enabled = result?.state.steps.filter((step) => step.enabled).map((step) => step.text) ?? [];
  const missing = enabled.filter((text) => result?.missing.includes(text));
  const mood = failure || result?.success === false ? "error" : diagnostics.length > 0 ? "warning" : "fine";

  const runWithout = (): void => {
    const steps = session.state.value.steps.map((step) =>
      missing.includes(step.text) ? { ...step, enabled: false } : step,
    );
    session.update({ steps });
  };

  return (
    <div class="pane diagnostics">
      <div class="pane-bar">
        <span class="caption">Diagnostics</span>
        <span class={`status ${mood}`} role="status">
          {failure ? "No result" : summary(result)}
        </span>
        {children}
        <Progress session={session} />
        <span class="timing">{result && duration(result.milliseconds)}</span>
      </div>
      <ul aria-label="Diagnostics" tabIndex={diagnostics.length > 0 ? 0 : undefined}>
        {failure && (
          <li class="offer">
            <span class="severity error">error</span>
            <span>{failure} Your text is kept.</span>
            <button type="button" onClick={() => session.update({})}>
              Run again
            </button>
          </li>
        )}
        {diagnostics.slice(0, MAX_LISTED).map((diagnostic, index) => (
          <Item key={index} {...{ diagnostic, onReveal, onFix }} />
        ))}
        {diagnostics.length > MAX_LISTED && <li class="row">and {diagnostics.length - MAX_LISTED} more</li>}
        {missing.length > 0 && (
          <li class="offer">
            <span class="severity help">help</span>
            <span>
              <code>{missing.join(", ")}</code> {missing.length > 1 ? "are" : "is"} not in irlab.
            </span>
            <button type="button" onClick={runWithout}>
              Run without {missing.length > 1 ? "them" : "it"}
            </button>
          </li>
        )}
      </ul>
    </div>
  );
}

/** Shows only after a moment, so that a quick run does not flicker. */
function Progress({ session }: { session: Session }): JSX.Element {
  if (!session.result.value && !session.failure.value && !session.pass.value) {
    return <progress aria-label="Loading the engine" />;
  }
  return (
    <span class={session.busy.value ? "progress busy" : "progress"}>
      <span>Running {session.pass.value ? <code>{session.pass}</code> : "the parser"}…</span>
      <button type="button" onClick={() => session.cancel()}>
        Cancel
      </button>
    </span>
  );
}

function Item({ diagnostic, onReveal, onFix }: Omit<Props, "session"> & { diagnostic: Diagnostic }): JSX.Element {
  const row = (kind: string, text: string, place: Note): JSX.Element => {
    const content = [
      <span key="kind" class={`severity ${kind}`}>
        {kind}
      </span>,
      " ",
      <Message key="text" text={text} />,
    ];
    if (!place.line) return <div class="row">{content}</div>;
    return (
      <button type="button" class="row" onClick={() => onReveal(place)}>
        {content}{" "}
        <span class="place">{`${place.input === "program" ? "" : `${place.input} `}${place.line}:${place.column}`}</span>
      </button>
    );
  };
  return (
    <li>
      {row(diagnostic.severity, diagnostic.message, diagnostic)}
      {diagnostic.notes.map((note) => row("note", note.message, note))}
      {diagnostic.help && (
        <div class="offer">
          <span class="severity help">help</span> <Message text={diagnostic.help} />
          {diagnostic.fix && onFix && (
            <button type="button" onClick={() => onFix(diagnostic)}>
              Change to <code>{diagnostic.fix.text}</code>
            </button>
          )}
        </div>
      )}
    </li>
  );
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
