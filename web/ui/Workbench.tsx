// Input, output and diagnostics: what the playground and the element have in common.

import type { Extension } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Diagnostic, Input, Note } from "../engine/protocol.ts";
import { DEFINITIONS, type Definition, DefinitionPane } from "./Definitions.tsx";
import { Diagnostics } from "./Diagnostics.tsx";
import { Editor } from "./Editor.tsx";
import { type Session, textsOf } from "./session.ts";

interface Props {
  session: Session;
  readonly?: boolean;
  /** Whether there are buttons that open an empty dialect or empty patterns. */
  offersDefinitions?: boolean;
  inputTools?: ComponentChildren;
  outputTools?: ComponentChildren;
  /** Read once for each editor. */
  extensions?(editor: Input | "output" | "log"): Extension;
  /** Stands between the editors and the diagnostics. */
  children?: ComponentChildren;
}

export function Workbench(props: Props): JSX.Element {
  const { session, readonly, offersDefinitions, inputTools, outputTools, extensions = () => [], children } = props;
  const [views, setViews] = useState<{ [input in Input]?: EditorView | undefined }>({});
  const [kept, setKept] = useState<{ [input in Input]?: boolean }>({});
  const [texts, result, stale] = [textsOf(session.state.value), session.result.value, session.stale.value];
  const isShown = ({ input }: Definition): boolean => kept[input] === true || texts[input].trim() !== "";
  const keep = (input: Input, isKept: boolean): void => setKept((all) => ({ ...all, [input]: isKept }));
  const setView = (input: Input, view: EditorView | undefined): void => {
    setViews((all) => ({ ...all, [input]: view }));
    if (kept[input]) view?.focus();
  };

  // Until the result for its text comes, an editor moves the old marks along with the edits.
  useLayoutEffect(() => {
    for (const [input, view] of Object.entries(views) as [Input, EditorView | undefined][]) {
      const own = result?.diagnostics.filter((diagnostic) => diagnostic.input === input) ?? [];
      if (view && result?.texts[input] === texts[input]) void underline(view, own);
    }
  }, [views, result]);

  const reveal = ({ input, from, to }: Note): void => {
    const [anchor, head] = [to, from].map((offset) => Math.min(offset, texts[input].length)) as [number, number];
    views[input]?.dispatch({ selection: { anchor, head }, scrollIntoView: true });
    views[input]?.focus();
  };

  const mend = ({ input, fix }: Diagnostic): void => {
    if (!fix || result?.texts[input] !== texts[input]) return;
    const changes = { from: fix.from, to: fix.to, insert: fix.text };
    views[input]?.dispatch({ changes, selection: { anchor: fix.from + fix.text.length }, scrollIntoView: true });
    views[input]?.focus();
  };

  return (
    <div class="workbench">
      <div class="pane input">
        <div class="pane-bar">
          <span class="caption">Input</span>
          {offersDefinitions &&
            DEFINITIONS.filter((definition) => !isShown(definition)).map(({ input, label }) => (
              <button key={input} type="button" aria-label={`Add ${input}`} onClick={() => keep(input, true)}>
                + {label}
              </button>
            ))}
          {inputTools}
        </div>
        <Editor
          label="Input IR"
          text={texts.program}
          onChange={readonly ? undefined : (source) => session.update({ source })}
          onView={(view) => setView("program", view)}
          extensions={extensions("program")}
        />
      </div>
      <div class={stale ? "pane output stale" : "pane output"}>
        <div class="pane-bar">
          <span class="caption">
            Output {stale && session.output.value && <span class="badge">last good result</span>}
          </span>
          {outputTools}
        </div>
        <Editor label="Output IR" text={session.output.value.trimEnd()} extensions={extensions("output")} />
      </div>
      {DEFINITIONS.some(isShown) && (
        <div class="definitions">
          {DEFINITIONS.filter(isShown).map((definition) => (
            <DefinitionPane
              key={definition.input}
              {...{ session, definition, readonly }}
              extensions={extensions(definition.input)}
              onView={(view) => setView(definition.input, view)}
              onKeep={(isKept) => keep(definition.input, isKept)}
            />
          ))}
        </div>
      )}
      {result?.log && (
        <div class="pane log">
          <div class="pane-bar">
            <span class="caption">Log</span>
          </div>
          <Editor label="Log" text={result.log.trimEnd()} extensions={extensions("log")} />
        </div>
      )}
      {children}
      <Diagnostics session={session} onReveal={reveal} onFix={readonly ? undefined : mend} />
    </div>
  );
}

let lint: Promise<typeof import("./lint.ts")> | undefined;

/** The code for marks is loaded with the first that there is. */
async function underline(view: EditorView, diagnostics: Diagnostic[]): Promise<void> {
  const [placed, { doc }] = [diagnostics.filter(({ line }) => line > 0), view.state];
  if (placed.length > 0) lint ??= import("./lint.ts");
  const loaded = await lint;
  if (!loaded || doc !== view.state.doc) return;
  const marks = placed.map(({ severity, message, help, from, to }) => ({
    from,
    to,
    severity: severity === "error" || severity === "warning" ? severity : ("info" as const),
    message: help ? `${message}\nhelp: ${help}` : message,
  }));
  view.dispatch(loaded.setDiagnostics(view.state, marks));
}
