// Input, output and diagnostics: what the playground and the element have in common.

import { setDiagnostics } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Diagnostic, Note } from "../engine/protocol.ts";
import { Diagnostics } from "./Diagnostics.tsx";
import { Editor } from "./Editor.tsx";
import type { Session } from "./session.ts";

interface Props {
  session: Session;
  readonly?: boolean;
  inputTools?: ComponentChildren;
  outputTools?: ComponentChildren;
  extensions?: Extension;
}

export function Workbench({ session, readonly, inputTools, outputTools, extensions = [] }: Props): JSX.Element {
  const [input, setInput] = useState<EditorView | undefined>(undefined);
  const [{ source }, result, stale] = [session.state.value, session.result.value, session.stale.value];

  // Until the result for this text comes, the editor moves the old marks along with the edits.
  const diagnostics = result?.source === source ? result.diagnostics : undefined;
  useLayoutEffect(() => {
    if (input && diagnostics) underline(input, diagnostics);
  }, [input, diagnostics]);

  const reveal = ({ from, to }: Note): void => {
    const [anchor, head] = [to, from].map((offset) => Math.min(offset, source.length)) as [number, number];
    input?.dispatch({ selection: { anchor, head }, scrollIntoView: true });
    input?.focus();
  };

  return (
    <div class="workbench">
      <div class="pane input">
        <div class="pane-bar">
          <span class="caption">Input</span>
          {inputTools}
        </div>
        <Editor
          label="Input IR"
          text={source}
          onChange={readonly ? undefined : (source) => session.update({ source })}
          onView={setInput}
          extensions={extensions}
        />
      </div>
      <div class={stale ? "pane output stale" : "pane output"}>
        <div class="pane-bar">
          <span class="caption">
            Output {stale && session.output.value && <span class="badge">last good result</span>}
          </span>
          {outputTools}
        </div>
        <Editor label="Output IR" text={session.output.value.trimEnd()} extensions={extensions} />
      </div>
      {result?.log && (
        <div class="pane log">
          <div class="pane-bar">
            <span class="caption">Log</span>
          </div>
          <Editor label="Log" text={result.log.trimEnd()} extensions={extensions} />
        </div>
      )}
      <Diagnostics session={session} onReveal={reveal} />
    </div>
  );
}

function underline(view: EditorView, diagnostics: Diagnostic[]): void {
  const placed = diagnostics.filter(({ line }) => line > 0);
  const marks = placed.map(({ severity, message, help, from, to }) => ({
    from,
    to,
    severity: severity === "error" || severity === "warning" ? severity : ("info" as const),
    message: help ? `${message}\nhelp: ${help}` : message,
  }));
  view.dispatch(setDiagnostics(view.state, marks));
}
