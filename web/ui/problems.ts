// Diagnostics in the editors: their marks, the way to each, and their fixes.

import type { EditorView } from "@codemirror/view";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Diagnostic, Input, Note } from "../engine/protocol.ts";
import { checkMarks, type Mark, markLines } from "./marks.ts";
import { type Session, textsOf } from "./session.ts";

export interface Problems {
  setView(input: Input, view: EditorView | undefined): void;
  reveal(place: Note): void;
  mend(diagnostic: Diagnostic): void;
}

/** `show` brings an editor into view, and settles when it is there. */
export function useProblems(session: Session, show?: (input: Input) => Promise<void>): Problems {
  const [views, setViews] = useState<{ [input in Input]?: EditorView | undefined }>({});
  const result = session.result.value;
  const isFresh = (input: Input): boolean => result?.texts[input] === textsOf(session.state.peek())[input];

  // Until the result for its text comes, an editor moves the old marks along with the edits.
  useLayoutEffect(() => {
    for (const [input, view] of Object.entries(views) as [Input, EditorView | undefined][]) {
      const own = result?.diagnostics.filter((diagnostic) => diagnostic.input === input) ?? [];
      if (view && isFresh(input)) void underline(view, own);
    }
    const checks = result?.checks.map(({ line, state }): Mark => [line, `check-${state}`]) ?? [];
    if (views.program && isFresh("program")) markLines(views.program, checks, checkMarks);
  }, [views, result]);

  const select = async (input: Input, anchor: number, head: number): Promise<void> => {
    await show?.(input);
    const view = views[input];
    const end = view?.state.doc.length ?? 0;
    view?.dispatch({ selection: { anchor: Math.min(anchor, end), head: Math.min(head, end) }, scrollIntoView: true });
    view?.focus();
  };

  return {
    setView: (input, view) => setViews((all) => ({ ...all, [input]: view })),
    reveal: ({ input, from, to }) => select(input, to, from),
    mend({ input, fix }) {
      if (!fix || !isFresh(input)) return;
      views[input]?.dispatch({ changes: { from: fix.from, to: fix.to, insert: fix.text } });
      void select(input, fix.from + fix.text.length, fix.from + fix.text.length);
    },
  };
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
