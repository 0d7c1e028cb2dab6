// The op that is pointed at, by the mouse or the cursor, lights those of the other editor that it has to do with.

import type { Extension } from "@codemirror/state";
import { EditorView, ViewPlugin } from "@codemirror/view";
import { signal } from "@preact/signals";
import { session } from "../playground/document.ts";
import { lineMarks, type Mark, markLines, showLine } from "../ui/marks.ts";
import { requestOf } from "../ui/state.ts";
import { ask } from "./historian.ts";
import { isLog } from "./log.ts";
import { scheduleLine, shown } from "./shown.ts";

const DELAY_MS = 60;

type Side = "input" | "output";
export type Spot = { side: Side; line: number; handle?: string };

const views: { [side in Side]?: EditorView } = {};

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

/** The lines of each editor that a spot has to do with. `areCounterparts` unless they are what a handle holds. */
type Related = Record<Side, number[]> & { areCounterparts?: boolean };

const UNRELATED: Related = { input: [], output: [] };

async function relatedTo({ side, line, handle }: Spot): Promise<Related> {
  const { state, isStale, afterLine } = shown.peek();
  // The IR of a log's row is not made from the input's ops.
  if (state?.source !== session.state.peek().source || isStale || isLog.peek()) return UNRELATED;
  const held = handle && (await ask("heldLines", [requestOf(state), line, handle, afterLine]));
  if (held) return held;
  // Counterparts are known by the lines of a pass's output, not by those in the middle of a schedule.
  if (afterLine !== undefined) return UNRELATED;
  const others = await ask("counterparts", [requestOf(state), line, side === "output"]);
  if (others.length === 0) return UNRELATED;
  return { input: others, output: others, [side]: [line], areCounterparts: true };
}

async function light(spot: Spot | undefined, scrolls: boolean): Promise<void> {
  const { state } = shown.peek();
  const related = spot ? await relatedTo(spot) : UNRELATED;
  if (spot !== pointed || state !== shown.peek().state) return;
  for (const [side, view] of Object.entries(views) as [Side, EditorView][]) {
    const marks = related[side].map((line): Mark => [line, "lit"]);
    markLines(view, marks);
    const [first] = related[side];
    if (scrolls && related.areCounterparts && side !== spot?.side && first) showLine(view, first);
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
