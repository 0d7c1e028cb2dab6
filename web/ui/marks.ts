// Marks in an editor, which are set from outside it.

import { type Extension, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** One kind of marks. Setting them replaces all of that kind. */
interface Layer {
  extension: Extension;
  set(view: EditorView, marks: Range<Decoration>[]): void;
}

/** At a change of the text, the marks either move along with it or go. */
export function markLayer(atEdit: "move" | "clear"): Layer {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define({
    create: () => Decoration.none,
    update(marks, { effects, changes, docChanged }) {
      const replaced = effects.find((effect) => effect.is(replace));
      if (replaced) return replaced.value;
      return docChanged && atEdit === "clear" ? Decoration.none : marks.map(changes);
    },
    provide: (field) => EditorView.decorations.from(field),
  });
  return {
    extension: field,
    set(view, marks) {
      const hadMarks = view.state.field(field).size > 0;
      if (hadMarks || marks.length > 0) view.dispatch({ effects: replace.of(Decoration.set(marks, true)) });
    },
  };
}

/** A line, from 1, its class, and a note that a style sheet shows after it. */
export type Mark = [number, string, string?];

export const lineMarks = markLayer("clear");

/** The verdict on each CHECK line. */
export const checkMarks = markLayer("move");

export function markLines(view: EditorView, marks: Mark[], layer = lineMarks): void {
  const { doc } = view.state;
  const lines = marks.filter(([line]) => line <= doc.lines);
  const ranges = lines.map(([line, kind, note]) =>
    Decoration.line({ class: kind, attributes: note ? { "data-note": note } : {} }).range(doc.line(line).from),
  );
  layer.set(view, ranges);
}

/** Scrolls the editor alone, never the page, and only if the line is out of sight. */
export function showLine(view: EditorView, line: number): void {
  const { scrollDOM, state } = view;
  const { top, bottom } = view.lineBlockAt(state.doc.line(Math.min(line, state.doc.lines)).from);
  const isInSight = top >= scrollDOM.scrollTop && bottom + 20 <= scrollDOM.scrollTop + scrollDOM.clientHeight;
  if (!isInSight) scrollDOM.scrollTop = top - scrollDOM.clientHeight / 3;
}
