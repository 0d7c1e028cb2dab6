import type { Extension } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import { notify } from "../playground/notice.ts";
import { ask } from "./ask.ts";

export function format(view: EditorView): true {
  void ask(view, "format", (text) => [text]).then((tidy) => {
    if (!tidy) return;
    const changes = view.state.changes(tidy.edits);
    // A cursor in a line's indentation ends up before its first word.
    view.dispatch({ changes, selection: view.state.selection.map(changes, 1), userEvent: "format" });
    if (tidy.isPartial) notify({ text: "A part was left alone, since other spacing would change how it reads." });
  });
  return true;
}

export const formatKey: Extension = keymap.of([{ key: "Shift-Alt-f", run: format }]);
