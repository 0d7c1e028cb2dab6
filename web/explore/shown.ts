// The point of a run that the views show: its end, the pass that is selected, or a dump of a pasted log.

import { batch, computed, effect, signal } from "@preact/signals";
import type { LogRow, Stage } from "../engine/protocol.ts";
import { current, session } from "../playground/document.ts";
import { view } from "../playground/openTabs.ts";
import { messageOf } from "../ui/session.ts";
import { requestOf, type State, type Step } from "../ui/state.ts";
import { ask, follow } from "./historian.ts";
import { isLog, logFunction, logRow, logRows } from "./log.ts";

/** A slower run of a longer text is gone through again, for what each pass did, only once that is asked for. */
const QUICK_MS = 1000;
const SHORT_LENGTH = 50_000;

interface Timeline {
  state: State;
  stages: Stage[];
  failure?: string;
}

interface Shown {
  /** What gives the output when it is run. */
  state: State | undefined;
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
export const timeline = signal<Timeline | undefined>(undefined);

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
  const state = session.result.value?.state;
  return earlier.value ?? { state, output: session.output.value, isStale: session.stale.value };
});

async function play(state: State, point: string, signal: AbortSignal, fallback = ""): Promise<Shown> {
  const { output } = await ask("play", requestOf(state), signal);
  return { state, output: `${(output ?? fallback).trimEnd()}\n`, isStale: false, point };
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
  const point = `after ${found?.name}`;
  return found && { state, output: `${found.text.trimEnd()}\n`, isStale: false, point, afterLine: line };
}

async function afterRow(state: State, row: number, symbol: string | undefined, signal: AbortSignal): Promise<Shown> {
  const { flag, hasResult } = logRows.value[row] as LogRow;
  const source = (await ask("logText", [state.source, row, symbol], signal)) ?? "";
  const dump = { ...state, source, steps: [], exact: false };
  return play(dump, `${hasResult ? "after" : "before"} ${flag}`, signal, source);
}

/** The point that the user has picked, unless it is the end of the run. */
async function pickedPoint(signal: AbortSignal): Promise<Shown | undefined> {
  const row = isLog.value ? logRow.value : undefined;
  if (row !== undefined) return afterRow(session.state.value, row, logFunction.value, signal);
  const state = session.result.value?.state;
  if (!state) return undefined;
  const step = selected.value;
  if (step) return state.steps.includes(step) ? afterStep(state, step, signal) : undefined;
  return scheduleLine.value ? afterTransform(state, scheduleLine.value, signal) : undefined;
}

async function timelineOf(state: State | undefined, signal: AbortSignal): Promise<Timeline | undefined> {
  if (!state) return undefined;
  try {
    return { state, stages: await ask("stages", [requestOf(state)], signal) };
  } catch (error) {
    return { state, stages: [], failure: messageOf(error) };
  }
}

/** Starts to keep all this up to date. */
export function watchRuns(): void {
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
      earlier.value = undefined;
    });
  });
  effect(() => {
    if (selected.value && !session.state.value.steps.includes(selected.value)) select(undefined);
  });
  follow(
    (signal) => timelineOf(toExplore.value, signal),
    (found) => (timeline.value = found),
  );
  follow(pickedPoint, (found) => (earlier.value = found));
}
