import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { Annotation, Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { editBetween } from "../engine/edit.ts";
import { checkMarks } from "./marks.ts";
import { beginning, type Memory, memoryOf, ownSteps, stateFor } from "./memory.ts";
import { mlir } from "./mlir.ts";

interface Props {
  /** The accessible name. */
  label: string;
  text: string;
  /** Without it the editor is read-only. */
  onChange?: ((text: string) => void) | undefined;
  onView?: (view: EditorView) => void;
  /** Read once. It is MLIR unless given. */
  language?: Extension;
  /** Read once. */
  extensions?: Extension;
  /** Where it finds its history by its label, and leaves it when it goes. Read once. */
  memories?: Map<string, Memory>;
}

const fromProps = Annotation.define<true>();
const access = new Compartment();

const READ_ONLY = [EditorState.readOnly.of(true), EditorView.contentAttributes.of({ inputmode: "none" })];
const EDITABLE = [history(), ownSteps, keymap.of(historyKeymap)];

export function Editor(props: Props): JSX.Element {
  const latest = useRef(props);
  latest.current = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | undefined>(undefined);
  const shown = useRef(props.text);
  const editable = props.onChange !== undefined;

  useLayoutEffect(() => {
    const { label, text, language = mlir, extensions = [], onView, memories } = latest.current;
    let begun = 0;
    const report = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (!docChanged || transactions.every((change) => change.annotation(fromProps))) return;
      begun = transactions.reduce(beginning, begun);
      shown.current = state.doc.toString();
      latest.current.onChange?.(shown.current);
    });
    const all = [
      [lineNumbers(), checkMarks, extensions],
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      [language, bracketMatching(), highlightSpecialChars(), keymap.of(standardKeymap)],
      [access.of(editable ? EDITABLE : READ_ONLY), report],
    ];
    const created = new EditorView({
      state: stateFor(text, all, memories?.get(label)),
      parent: parent.current as HTMLElement,
    });
    const { head } = created.state.selection.main;
    if (head > 0) created.dispatch({ effects: EditorView.scrollIntoView(head, { y: "center" }) });
    view.current = created;
    onView?.(created);
    return () => {
      memories?.set(label, memoryOf(created.state, begun));
      created.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    view.current?.dispatch({ effects: access.reconfigure(editable ? EDITABLE : READ_ONLY) });
  }, [editable]);

  useLayoutEffect(() => {
    if (props.text === shown.current) return;
    // The editor has other line ends than a text with returns. The smallest change keeps the scroll position.
    const old = shown.current.includes("\r") ? (view.current?.state.doc.toString() ?? "") : shown.current;
    const changes = editBetween(old, props.text);
    shown.current = props.text;
    view.current?.dispatch({ changes, annotations: fromProps.of(true) });
  }, [props.text]);

  return <div class="editor" ref={parent} />;
}
