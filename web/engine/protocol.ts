// What crosses between a page and the engine's worker.

import type { calls } from "./serve.ts";

export type {
  CommandLine,
  Diagnostic,
  Input,
  LoweringAdvice,
  Note,
  Options,
  PassInfo,
  Report,
  Severity,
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
