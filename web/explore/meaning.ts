// Whether each pass keeps the meaning of the program. This has a worker of its own, and comes after all else.

import { batch, effect, signal } from "@preact/signals";
import { engine } from "../engine/browser.ts";
import type { MeaningVerdict, Stage, Witness } from "../engine/protocol.ts";
import { current, session } from "../playground/document.ts";
import { column, view } from "../playground/openTabs.ts";
import type { Call } from "../ui/call.ts";
import { LIMIT_SECONDS, messageOf } from "../ui/session.ts";
import { requestOf, type Step } from "../ui/state.ts";
import { isLog, logRows } from "./log.ts";
import { moment, select, timeline } from "./shown.ts";

/** Nothing is checked while someone types. */
const PAUSE_MS = 400;

const checker = engine.twin();

/** By the index of the stage, or of the row of a log. */
export const verdicts = signal<ReadonlyMap<number, MeaningVerdict>>(new Map());

/** The call that was picked or typed in "Run". */
export const wantedCall = signal<Call | undefined>(undefined);

type Question = (
  index: number,
  limits: { signal: AbortSignal; seconds: number },
) => Promise<MeaningVerdict | undefined>;

async function checkEach(passes: Pick<Stage, "hasChanged">[], ask: Question, signal: AbortSignal): Promise<void> {
  const unanswered = (error: unknown): MeaningVerdict => ({
    summary: `not compared. ${messageOf(error)}`,
    compared: 0,
    reasons: [],
    witness: undefined,
  });
  for (const [index, { hasChanged }] of passes.entries()) {
    const verdict = hasChanged && (await ask(index, { signal, seconds: LIMIT_SECONDS }).catch(unanswered));
    if (verdict) verdicts.value = new Map(verdicts.peek()).set(index, verdict);
  }
}

/** Starts to keep the verdicts up to date. */
export function watchMeaning(): void {
  current.subscribe(() => (wantedCall.value = undefined));
  effect(() => {
    const rows = isLog.value ? logRows.value : undefined;
    const { state, stages = [] } = timeline.value ?? {};
    const ask: Question = async (index, limits) => {
      if (rows) return checker.call("checkLogMeaning", [session.state.peek().source, index], limits);
      return state && checker.call("checkMeaning", [requestOf(state), index], limits);
    };
    const run = new AbortController();
    const timer = setTimeout(() => void checkEach(rows ?? stages, ask, run.signal), PAUSE_MS);
    verdicts.value = new Map();
    return () => {
      clearTimeout(timer);
      run.abort();
      checker.abandon();
    };
  });
}

/** The verdict that says most about some stages, with the index of its stage. */
export function verdictOf(stages: Stage[]): [number, MeaningVerdict] | undefined {
  const own = [...verdicts.value].filter(([index]) => stages.some((stage) => stage === timeline.value?.stages[index]));
  return own.find(([, { witness }]) => witness) ?? own.sort(([, a], [, b]) => a.compared - b.compared)[0];
}

export function showStep(pass: Step, stage: number, step: number): void {
  batch(() => {
    select(pass);
    moment.value = { stage, step };
    view.value = "Changes";
    column.value = "Result";
  });
}

export function runWitness(pass: Step, witness: Witness): void {
  batch(() => {
    select(pass);
    wantedCall.value = { part: witness.part, name: witness.function, arguments: witness.arguments };
    view.value = "Run";
    column.value = "Result";
  });
}
