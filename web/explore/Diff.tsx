// Two texts as one, with the lines that came and went marked.

import type { EditorView } from "@codemirror/view";
import { diffArrays } from "diff";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Change } from "../engine/protocol.ts";
import { Editor } from "../ui/Editor.tsx";
import { lineMarks, type Mark, markLines, showLine } from "../ui/marks.ts";

/** A longer run of unchanged lines is cut down to its ends. */
const MAX_UNCHANGED = 60;
const CONTEXT = 8;
/** After this long, all that lies between the first and the last change counts as changed. */
const PATIENCE_MS = 300;

type Piece = { value: string[]; added?: boolean; removed?: boolean };

function pieces(before: string[], after: string[]): Piece[] {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const [old, now] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];
  const middle = diffArrays(old, now, { timeout: PATIENCE_MS }) ?? [
    { value: old, removed: true },
    { value: now, added: true },
  ];
  return [{ value: after.slice(0, start) }, ...middle, { value: after.slice(after.length - end) }];
}

function unify({ before, after }: Change): { text: string; marks: Mark[] } {
  const [lines, marks]: [string[], Mark[]] = [[], []];
  const add = (some: string[], kind?: string): void => {
    for (const line of some) {
      lines.push(line);
      if (kind) marks.push([lines.length, kind]);
    }
  };
  for (const { value, added, removed } of pieces(before.trimEnd().split("\n"), after.trimEnd().split("\n"))) {
    if (added || removed || value.length <= MAX_UNCHANGED || before === after) {
      add(value, added ? "added" : removed ? "removed" : undefined);
      continue;
    }
    add(value.slice(0, CONTEXT));
    add([`// ${value.length - 2 * CONTEXT} unchanged lines`], "skipped");
    add(value.slice(-CONTEXT));
  }
  return { text: lines.join("\n"), marks };
}

export function Diff({ before, after }: Change): JSX.Element {
  const view = useRef<EditorView | undefined>(undefined);
  const { text, marks } = useMemo(() => unify({ before, after }), [before, after]);
  useLayoutEffect(() => {
    if (!view.current) return;
    markLines(view.current, marks);
    showLine(view.current, marks.find(([, kind]) => kind !== "skipped")?.[0] ?? 1);
  }, [marks]);
  const keep = (made: EditorView): void => {
    view.current = made;
  };
  return <Editor label="Change" text={text} extensions={lineMarks} onView={keep} />;
}
