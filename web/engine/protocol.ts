// What crosses between a page and the engine's worker.

import type { Progress } from "./generated/irlab.js";
import type { calls } from "./serve.ts";

export type {
  Attempt,
  CheckedLine,
  ChunkInfo,
  Cost,
  Count,
  Diagnostic,
  Diff,
  Fix,
  Graph,
  Input,
  LogRow,
  LoweringAdvice,
  Meaning,
  MeaningVerdict,
  Mishap,
  Named,
  Note,
  Options,
  PassInfo,
  PassOptionInfo,
  Progress,
  Ran,
  Report,
  Setup,
  Severity,
  Shown,
  Stage,
  StepInfo,
  TextEdit,
  Transform,
  Verdict,
  Witness,
} from "./generated/irlab.js";

export type Calls = typeof calls;

export type Played = ReturnType<Calls["play"]>;

export interface Request<Name extends keyof Calls = keyof Calls> {
  /** Compiled once, so that a new worker needs no download. */
  module: WebAssembly.Module;
  name: Name;
  parameters: Parameters<Calls[Name]>;
}

/** After a failure the worker is not used again: a trap spoils its instance. */
export type Reply = { value: unknown } | { failure: string; isTooDeep?: boolean };

/** Before its reply, a run names each pass that it begins, and a reduction gives each smaller program. */
export type Message = Reply | { pass: string } | { reduced: Progress };

/** The program, the passes, the flags, the dialect and the patterns. */
export type Run = [string, string[], string[], string, string];

/** An editor's text, the flags and the dialect. */
export type Text = [string, string[], string];

/** The bytes among these values. They are handed to the other thread, and not copied. */
export function buffersOf(values: unknown): ArrayBuffer[] {
  const all: unknown[] = Array.isArray(values) ? values : [];
  return all.flatMap((value) => (value instanceof Uint8Array ? [value.buffer as ArrayBuffer] : []));
}

export const TOO_DEEP =
  "this nests too deeply for the stack that this browser or runtime gives; the native irlab-opt has more";

/** Firefox has an error of its own for a full stack. */
export function isStackOverflow(error: unknown): boolean {
  return (
    error instanceof Error && /^(RangeError|InternalError)$/.test(error.name) && /stack|recursion/i.test(error.message)
  );
}
