// The worker's side of the protocol.

import init, { adviseLowering, lowersToLlvm, passes, readCommandLine, run, runWithFlags } from "./generated/irlab.js";
import type { Reply, Request } from "./protocol.ts";

/** A run as the playground wants it: timed, and with the steps that name a pass that irlab lacks. */
function play(source: string, steps: string[], flags: string[], dialect: string, patterns: string) {
  const started = performance.now();
  const report = runWithFlags(source, steps.join(","), flags, dialect, patterns);
  const milliseconds = performance.now() - started;
  const missing = steps.filter((step) => readCommandLine(step).steps.some(({ known }) => !known));
  return { ...report, milliseconds, missing, lowersToLlvm: steps.some(lowersToLlvm) };
}

export const calls = { adviseLowering, passes, play, readCommandLine, run };

export async function answer({ module, name, parameters }: Request): Promise<Reply> {
  try {
    await init({ module_or_path: module });
    return { value: Reflect.apply(calls[name], undefined, parameters) };
  } catch (error) {
    return { failure: String(error) };
  }
}
