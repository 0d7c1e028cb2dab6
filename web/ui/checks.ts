// The verdict on each CHECK line, as a mark in its editor.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { CheckedLine } from "../engine/protocol.ts";

const setChecks = StateEffect.define<DecorationSet>();

/** Until the next result comes, the marks move along with the edits. */
export const checkMarks = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) => effects.find((effect) => effect.is(setChecks))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function markChecks(view: EditorView, checks: CheckedLine[]): void {
  const { doc } = view.state;
  if (checks.length === 0 && !view.state.field(checkMarks, false)?.size) return;
  const marks = checks
    .filter(({ line }) => line <= doc.lines)
    .map(({ line, state }) => Decoration.line({ class: `check-${state}` }).range(doc.line(line).from));
  view.dispatch({ effects: setChecks.of(Decoration.set(marks)) });
}
