// Two texts as one, with the lines that came and went marked.

import type { EditorView } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Diff } from "../engine/protocol.ts";
import { Editor } from "../ui/Editor.tsx";
import { lineMarks, type Mark, markLines, showLine } from "../ui/marks.ts";

function markOf({ line, kind, replaced }: Diff["marks"][number]): Mark {
  return replaced.length > 0 ? [line, kind, `was ${[...new Set(replaced)].join(", ")}`] : [line, kind];
}

export function DiffView({ diff }: { diff: Diff }): JSX.Element {
  const view = useRef<EditorView | undefined>(undefined);
  useLayoutEffect(() => {
    if (!view.current) return;
    markLines(view.current, diff.marks.map(markOf));
    showLine(view.current, diff.marks.find(({ kind }) => kind !== "skipped")?.line ?? 1);
  }, [diff]);
  const keep = (made: EditorView): void => {
    view.current = made;
  };
  return <Editor label="Change" text={diff.text} extensions={lineMarks} onView={keep} />;
}
