// What an editor keeps of a document while another is open: the history of edits, and the selection.

import { historyField, isolateHistory, undoDepth } from "@codemirror/commands";
import { EditorState, type Extension, type Transaction } from "@codemirror/state";

const FIELDS = { history: historyField };

export interface Memory {
  doc: string;
  history: { done: unknown[] };
}

function replacesAll(change: Transaction): boolean {
  let isWhole = false;
  change.changes.iterChangedRanges((from, to) => {
    isWhole ||= from === 0 && to === change.startState.doc.length;
  });
  return isWhole && change.newDoc.length > 0 && !change.isUserEvent("undo");
}

/** What is typed right after a paste of all the text is a step of its own. */
export const ownSteps = EditorState.transactionExtender.of((change) =>
  replacesAll(change) && !change.isUserEvent("input.type") ? { annotations: isolateHistory.of("after") } : null,
);

/** How many steps of the history lead up to the last time that all the text was replaced. */
export function beginning(earlier: number, change: Transaction): number {
  const depth = undoDepth(change.state);
  return replacesAll(change) ? depth : Math.min(earlier, depth);
}

/** The history is cut at the paste that began the document. On coming back, undo cannot turn it into another. */
export function memoryOf(state: EditorState, beginning: number): Memory {
  const memory = state.toJSON(FIELDS) as Memory;
  const steps = undoDepth(state) - beginning;
  memory.history.done = steps > 0 ? memory.history.done.slice(-steps) : [];
  return memory;
}

export function stateFor(doc: string, extensions: Extension, memory: Memory | undefined): EditorState {
  if (memory?.doc === doc) return EditorState.fromJSON(memory, { extensions }, FIELDS);
  return EditorState.create({ doc, extensions });
}
