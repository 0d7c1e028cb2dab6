// The point of a run that the views show: its end, the pass that is selected, or a dump of a pasted log.

import { batch, computed, effect, signal } from "@preact/signals";
import type { LogRow, Stage } from "../engine/protocol.ts";
import { current, session } from "../playground/document.ts";
import { view } from "../playground/layout.ts";
import type { Result } from "../ui/session.ts";
import { requestOf, type State, type Step } from "../ui/state.ts";
import { ask, follow } from "./historian.ts";

/** A slower run of a longer text is gone through again, for what each pass did, only once that is asked for. */
const QUICK_MS = 1000;
const SHORT_LENGTH = 50_000;
const PAUSE_MS = 400;

export interface Shown {
  /** What gives the output when it is run. */
  state: State | undefined;
  diagnostics: Result["diagnostics"];
  output: string;
  /** Whether the output is from before the input broke. */
  isStale: boolean;
  /** Where in the run this is, unless at its end. */
  point?: string;
  /** The line of the op of a schedule that the output is from just after. */
  afterLine?: number;
}

export const selected = signal<Step | undefined>(undefined);
/** What "Changes" shows, if not all of the selected pass: one step or one transform of a stage, or else all of it. */
export const moment = signal<{ stage: number; step?: number; transform?: number } | undefined>(undefined);
/** The line of the input that has the cursor, if the text seems to have an op of a schedule there. */
export const scheduleLine = signal<number | undefined>(undefined);
export const timeline = signal<{ state: State; stages: Stage[]; failure?: string } | undefined>(undefined);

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

export function select(step: Step | undefined): void {
  batch(() => {
    selected.value = step;
    scheduleLine.value = undefined;
    moment.value = undefined;
  });
}

/** The stages of a step, which has several only if it names several passes. */
export function stagesOf(step: Step): Stage[] {
  const { state, stages = [] } = timeline.value ?? {};
  const index = state?.steps.filter(({ enabled }) => enabled).indexOf(step);
  return stages.filter((stage) => stage.step === index);
}

const earlier = signal<Shown | undefined>(undefined);

export const shown = computed((): Shown => {
  const { state, diagnostics = [] } = session.result.value ?? {};
  return earlier.value ?? { state, diagnostics, output: session.output.value, isStale: session.stale.value };
});

async function play(state: State, point: string, signal: AbortSignal, fallback = ""): Promise<Shown> {
  const { output, diagnostics } = await ask("play", requestOf(state), signal);
  return { state, diagnostics, output: `${(output ?? fallback).trimEnd()}\n`, isStale: false, point };
}

/** The IR after a step. If a pass up to there failed, it is the IR that that pass was given. */
function afterStep(state: State, step: Step, signal: AbortSignal): Promise<Shown> {
  const steps = state.steps.slice(0, state.steps.indexOf(step) + 1);
  const failed = steps.findIndex((other) => stagesOf(other).some((stage) => stage.hasFailed));
  if (failed < 0) return play({ ...state, steps }, `${step.enabled ? "after" : "before"} ${step.text}`, signal);
  return play({ ...state, steps: steps.slice(0, failed) }, `before ${steps[failed]?.text}, which failed`, signal);
}

/** The IR just after the op of a schedule on a line, if that was carried out. */
async function afterTransform(state: State, line: number, signal: AbortSignal): Promise<Shown | undefined> {
  const found = await ask("schedulePoint", [requestOf(state), line], signal);
  const { diagnostics = [] } = session.result.peek() ?? {};
  const point = `after ${found?.name}`;
  return found && { state, diagnostics, output: `${found.text.trimEnd()}\n`, isStale: false, point, afterLine: line };
}

async function afterRow(state: State, row: number, symbol: string | undefined, signal: AbortSignal): Promise<Shown> {
  const { flag, hasResult } = logRows.value[row] as LogRow;
  const source = (await ask("logText", [state.source, row, symbol], signal)) ?? "";
  const dump = { ...state, source, steps: [], exact: false };
  return play(dump, `${hasResult ? "after" : "before"} ${flag}`, signal, source);
}

/** Starts to keep all this up to date. */
export function watchRuns(): void {
  const source = computed(() => session.state.value.source);
  const isAsked = computed(() => selected.value !== undefined || view.value === "Changes");
  const toExplore = computed(() => {
    const result = isAsked.value ? session.result.value : session.settled.value;
    if (!result || isLog.value) return undefined;
    const isCheap = result.coldMilliseconds < QUICK_MS || result.state.source.length < SHORT_LENGTH;
    return isCheap || isAsked.value ? result.state : undefined;
  });

  current.subscribe(() => {
    batch(() => {
      select(undefined);
      logRows.value = [];
      pickedRow.value = undefined;
      earlier.value = undefined;
    });
  });
  effect(() => {
    if (selected.value && !session.state.value.steps.includes(selected.value)) select(undefined);
  });
  follow((signal) => current.value && rowsOf(source.value, signal), showLog);
  follow(
    async (signal) => {
      const state = toExplore.value;
      const failed = (error: Error) => state && { state, stages: [], failure: error.message };
      return state && ask("stages", [requestOf(state)], signal).then((stages) => ({ state, stages }), failed);
    },
    (found) => (timeline.value = found),
  );
  follow(
    async (signal) => {
      const row = isLog.value ? logRow.value : undefined;
      if (row !== undefined) return afterRow(session.state.value, row, logFunction.value, signal);
      const state = session.result.value?.state;
      const step = selected.value;
      if (state && !step && scheduleLine.value) return afterTransform(state, scheduleLine.value, signal);
      return state && step && state.steps.includes(step) ? afterStep(state, step, signal) : undefined;
    },
    (found) => (earlier.value = found),
  );
}

/** A long text is sent only in a pause of the typing, since copying it takes time. */
async function rowsOf(text: string, signal: AbortSignal): Promise<LogRow[]> {
  if (text.length > SHORT_LENGTH) await new Promise((paused) => setTimeout(paused, PAUSE_MS));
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
