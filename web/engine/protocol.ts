// What crosses between a page and the engine's worker.

import type { calls } from "./serve.ts";

export type {
  Attempt,
  Change,
  CommandLine,
  Diagnostic,
  Fix,
  Graph,
  Input,
  LoweringAdvice,
  Meaning,
  Note,
  Options,
  PassInfo,
  Report,
  Severity,
  Stage,
  StepInfo,
  Verdict,
} from "./generated/irlab.js";

export type Calls = typeof calls;

export interface Request<Name extends keyof Calls = keyof Calls> {
  /** Compiled once, so that a new worker needs no download. */
  module: WebAssembly.Module;
  name: Name;
  parameters: Parameters<Calls[Name]>;
}

/** After a failure the worker is not used again: a trap spoils its instance. */
export type Reply = { value: unknown } | { failure: string };

/** Before its reply, a run names each pass that it begins. */
export type Message = Reply | { pass: string };

/** The program, the passes, the flags, the dialect and the patterns. */
export type Run = [string, string[], string[], string, string];
