// The op that is pointed at, by the mouse or the cursor, lights those of the other editor that it has to do with.

import type { Extension } from "@codemirror/state";
import { EditorView, ViewPlugin } from "@codemirror/view";
import { signal } from "@preact/signals";
import { session } from "../playground/document.ts";
import { lineMarks, markLines, showLine } from "../ui/marks.ts";
import { requestOf } from "../ui/state.ts";
import { ask } from "./historian.ts";
import { isLog, shown } from "./shown.ts";

const DELAY_MS = 60;

type Side = "input" | "output";
export type Spot = { side: Side; line: number };

export const views: { [side in Side]?: EditorView } = {};

/** Where the cursor was last put. */
export const chosen = signal<Spot | undefined>(undefined);

let pointed: Spot | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function point(spot: Spot | undefined, scrolls = false): void {
  if (spot && spot.side === pointed?.side && spot.line === pointed.line && !scrolls) return;
  pointed = spot;
  clearTimeout(timer);
  timer = setTimeout(() => light(spot, scrolls).catch(() => {}), DELAY_MS);
}

async function light(spot: Spot | undefined, scrolls: boolean): Promise<void> {
  const { state, isStale } = shown.peek();
  // The IR of a log's row is not made from the input's ops.
  const isFresh = spot && state?.source === session.state.peek().source && !isStale && !isLog.peek();
  const lines = isFresh ? await ask("counterparts", [requestOf(state), spot.line, spot.side === "output"]) : [];
  if (spot !== pointed || state !== shown.peek().state) return;
  for (const [side, view] of Object.entries(views)) {
    const own = side === spot?.side ? lines.slice(0, 1).map(() => spot.line) : lines;
    markLines(
      view,
      own.map((line) => [line, "lit"]),
    );
    if (scrolls && side !== spot?.side && lines[0]) showLine(view, lines[0]);
  }
}

/** Puts the cursor of an editor on a line, and leaves the focus where it is. */
export function choose({ side, line }: Spot): void {
  const view = views[side];
  if (!view || line > view.state.doc.lines) return;
  view.dispatch({ selection: { anchor: view.state.doc.line(line).from }, userEvent: "select" });
  showLine(view, line);
}

export function pointing(side: Side): Extension {
  const spotAt = (view: EditorView, offset: number): Spot => ({ side, line: view.state.doc.lineAt(offset).number });
  return [
    lineMarks,
    ViewPlugin.define((view) => {
      views[side] = view;
      chosen.value = undefined;
      return {};
    }),
    EditorView.updateListener.of(({ view, transactions, docChanged }) => {
      const isMoved = transactions.some((change) => change.isUserEvent("select"));
      // An edit takes the cursor along, and with it the op that is chosen.
      if (!isMoved && !(docChanged && chosen.peek()?.side === side)) return;
      chosen.value = spotAt(view, view.state.selection.main.head);
      if (isMoved) point(chosen.value, true);
    }),
    EditorView.domEventObservers({
      mousemove: (event, view) => point(spotAt(view, view.posAtCoords(event, false))),
      mouseleave: () => point(undefined),
    }),
  ];
}
