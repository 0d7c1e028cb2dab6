// Classes on whole lines of an editor.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** A line, from 1, its class, and a note that a style sheet shows after it. */
export type Mark = [number, string, string?];

const setMarks = StateEffect.define<DecorationSet>();

/** They go with the next change of the text. */
export const lineMarks = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? (docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
});

export function markLines(view: EditorView, marks: Mark[]): void {
  const { doc } = view.state;
  const lines = marks.filter(([line]) => line <= doc.lines);
  const ranges = lines.map(([line, kind, note]) =>
    Decoration.line({ class: kind, attributes: note ? { "data-note": note } : {} }).range(doc.line(line).from),
  );
  view.dispatch({ effects: setMarks.of(Decoration.set(ranges, true)) });
}

/** Scrolls the editor alone, never the page, and only if the line is out of sight. */
export function showLine(view: EditorView, line: number): void {
  const { scrollDOM, state } = view;
  const { top, bottom } = view.lineBlockAt(state.doc.line(Math.min(line, state.doc.lines)).from);
  const isInSight = top >= scrollDOM.scrollTop && bottom + 20 <= scrollDOM.scrollTop + scrollDOM.clientHeight;
  if (!isInSight) scrollDOM.scrollTop = top - scrollDOM.clientHeight / 3;
}
