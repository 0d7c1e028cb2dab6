// The op that is pointed at, by the mouse or the cursor, lights those of the other editor that it has to do with.

import type { Extension } from "@codemirror/state";
import { EditorView, ViewPlugin } from "@codemirror/view";
import { signal } from "@preact/signals";
import { session } from "../playground/document.ts";
import { lineMarks, markLines, showLine } from "../ui/marks.ts";
import { requestOf } from "../ui/state.ts";
import { ask } from "./historian.ts";
import { isLog, scheduleLine, shown } from "./shown.ts";

const DELAY_MS = 60;

type Side = "input" | "output";
export type Spot = { side: Side; line: number; handle?: string };

export const views: { [side in Side]?: EditorView } = {};

/** Where the cursor was last put. */
export const chosen = signal<Spot | undefined>(undefined);

let pointed: Spot | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function point(spot: Spot | undefined, scrolls = false): void {
  const isSame = spot && spot.side === pointed?.side && spot.line === pointed.line && spot.handle === pointed.handle;
  if (isSame && !scrolls) return;
  pointed = spot;
  clearTimeout(timer);
  timer = setTimeout(() => light(spot, scrolls).catch(() => {}), DELAY_MS);
}

async function light(spot: Spot | undefined, scrolls: boolean): Promise<void> {
  const { state, isStale, afterLine } = shown.peek();
  // The IR of a log's row is not made from the input's ops.
  const isFresh = spot && state?.source === session.state.peek().source && !isStale && !isLog.peek();
  const held =
    isFresh && spot.handle && (await ask("heldLines", [requestOf(state), spot.line, spot.handle, afterLine]));
  // Counterparts are known by the lines of a pass's output, not by those in the middle of a schedule.
  const isPaired = isFresh && !held && afterLine === undefined;
  const lines = isPaired ? await ask("counterparts", [requestOf(state), spot.line, spot.side === "output"]) : [];
  if (spot !== pointed || state !== shown.peek().state) return;
  for (const [side, view] of Object.entries(views)) {
    const paired = side === spot?.side ? lines.slice(0, 1).map(() => spot.line) : lines;
    const own = held ? held[side === "input" ? "input" : "output"] : paired;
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

const isOfSchedule = (text: string): boolean => text.includes("transform.");

/** The name of the value at a column of a line, without its `%`. */
function valueAt(text: string, column: number): string | undefined {
  const isThere = ({ index, 0: name }: RegExpExecArray): boolean => index <= column && column <= index + name.length;
  return [...text.matchAll(/%([\w$.-]+)/g)].find(isThere)?.[1];
}

export function pointing(side: Side): Extension {
  const spotAt = (view: EditorView, offset: number): Spot => {
    const { number, from, text } = view.state.doc.lineAt(offset);
    const handle = side === "input" && isOfSchedule(text) && valueAt(text, offset - from);
    return { side, line: number, ...(handle && { handle }) };
  };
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
      if (side === "input") {
        // While the text is edited, the output is that of the whole run.
        const { number, text } = view.state.doc.line(chosen.value.line);
        scheduleLine.value = !docChanged && isOfSchedule(text) ? number : undefined;
      }
      if (isMoved) point(chosen.value, true);
    }),
    EditorView.domEventObservers({
      mousemove: (event, view) => point(spotAt(view, view.posAtCoords(event, false))),
      mouseleave: () => point(undefined),
    }),
  ];
}
