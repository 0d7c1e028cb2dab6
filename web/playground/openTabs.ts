// Which tab of each column is open.

import { signal } from "@preact/signals";
import type { TextName } from "../ui/problems.ts";

export const COLUMNS = ["Input", "Passes", "Result"] as const;
export const VIEWS = ["Output", "Changes", "Run", "Why not?", "Graphs", "LLVM IR", "Log"] as const;

export type View = (typeof VIEWS)[number];

/** On a phone, only this one shows. */
export const column = signal<(typeof COLUMNS)[number]>("Input");
export const editor = signal<TextName>("program");
export const view = signal<View>("Output");

/** Settles once the editor can take the focus. */
export async function showEditor(input: TextName): Promise<void> {
  const isThere = editor.peek() === input && column.peek() === "Input";
  editor.value = input;
  column.value = "Input";
  if (!isThere) await new Promise(requestAnimationFrame);
}
