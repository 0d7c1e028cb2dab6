// A pasted log of passes: its rows, their filters, and the row that is shown.

import { batch, computed, signal } from "@preact/signals";
import type { LogRow } from "../engine/protocol.ts";
import { current, session } from "../playground/document.ts";
import { view } from "../playground/openTabs.ts";
import { PAUSE_MS } from "../ui/session.ts";
import { ask, follow } from "./historian.ts";

export const logRows = signal<LogRow[]>([]);
export const prefersLog = signal(true);
export const logFunction = signal<string | undefined>(undefined);
export const onlyChanges = signal(false);
export const pickedRow = signal<number | undefined>(undefined);

export const isLog = computed(() => prefersLog.value && logRows.value.length > 0);

/** The indices of the rows that the filters leave. */
export const listedRows = computed(() => {
  const name = logFunction.value;
  const isListed = ({ functions, hasChanged, hasFailed }: LogRow): boolean =>
    (name === undefined || functions.includes(name)) && (!onlyChanges.value || hasChanged || hasFailed);
  return logRows.value.flatMap((row, index) => (isListed(row) ? [index] : []));
});

export const logRow = computed(() => {
  const listed = listedRows.value;
  const first = (test: (row: LogRow) => boolean): number | undefined =>
    listed.find((index) => test(logRows.value[index] as LogRow));
  const picked = listed.find((index) => index === pickedRow.value);
  return picked ?? first((row) => row.hasFailed) ?? first((row) => row.hasChanged) ?? listed[0];
});

/** Starts to keep the rows up to date. */
export function watchLog(): void {
  const source = computed(() => session.state.value.source);
  current.subscribe(() => {
    batch(() => {
      logRows.value = [];
      pickedRow.value = undefined;
    });
  });
  // Another document may have the same text.
  follow((signal) => current.value && rowsOf(source.value, signal), showLog);
}

/** The text is sent only in a pause of the typing, so that copying and reading it slow no keystroke. */
async function rowsOf(text: string, signal: AbortSignal): Promise<LogRow[]> {
  await new Promise((paused) => setTimeout(paused, PAUSE_MS));
  return signal.aborted ? [] : ask("logRows", [text], signal);
}

function showLog(rows: LogRow[] = []): void {
  const wasLog = logRows.peek().length > 0;
  if (rows.length === 0 && !wasLog) return;
  batch(() => {
    logRows.value = rows;
    if (rows.every((row) => !row.functions.includes(logFunction.peek() ?? ""))) logFunction.value = undefined;
    if (wasLog) return;
    // One dump is most likely a program to run passes on.
    prefersLog.value = rows.some((row) => row.isCompared);
    if (prefersLog.value) view.value = "Changes";
  });
}
