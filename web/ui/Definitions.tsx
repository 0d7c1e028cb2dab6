// The editors for a dialect and for patterns. Each shows while it has text, or once it is asked for.

import type { Extension } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Editor } from "./Editor.tsx";
import { mlir } from "./mlir.ts";
import { pdll } from "./pdll.ts";
import type { Session } from "./session.ts";
import { passesOf, stepsOf } from "./state.ts";

export const DEFINITIONS = [
  { input: "dialect", label: "Dialect", format: "IRDL", language: mlir },
  { input: "patterns", label: "Patterns", format: "PDLL or pdl", language: pdll },
] as const;

export type Definition = (typeof DEFINITIONS)[number];

const APPLY = "apply-patterns";

interface Props {
  session: Session;
  definition: Definition;
  readonly: boolean | undefined;
  extensions: Extension;
  onView(view: EditorView | undefined): void;
  /** Called when it is to stay though it is empty, or to go. */
  onKeep(keep: boolean): void;
}

export function DefinitionPane({ session, definition, readonly, extensions, onView, onKeep }: Props): JSX.Element {
  const { input, label, format, language } = definition;
  const state = session.state.value;
  const isEmpty = state[input].trim() === "";
  const isIdle = input === "patterns" && !isEmpty && !passesOf(state).some((pass) => pass.includes("apply-"));
  useLayoutEffect(() => () => onView(undefined), []);

  const edit = (text: string): void => {
    onKeep(true);
    session.update({ [input]: text });
  };

  return (
    <div class="pane">
      <div class="pane-bar">
        <span class="caption">
          {label} <span class="format">{format}</span>
        </span>
        {isIdle && !readonly && (
          <button type="button" onClick={() => session.update({ steps: [...stepsOf([APPLY]), ...state.steps] })}>
            Apply them
          </button>
        )}
        {isEmpty && (
          <button type="button" aria-label={`Close ${input}`} onClick={() => onKeep(false)}>
            Close
          </button>
        )}
      </div>
      <Editor
        label={label}
        text={state[input]}
        onChange={readonly ? undefined : edit}
        onView={onView}
        language={language}
        extensions={extensions}
      />
    </div>
  );
}
