import { engine } from "../engine/browser.ts";
import { ALWAYS_FLAGS, FRIENDLY_FLAGS, type State, stepsOf } from "./state.ts";

export interface Reading {
  change: Partial<State>;
  /** Flags that irlab does not have. */
  ignored: string[];
}

/** What a typed pipeline, or a pasted command line, does to the state. */
export async function readPipeline(text: string): Promise<Reading> {
  const { isCommand, steps, flags, ignored } = await engine.call("readCommandLine", [text]);
  const change: Partial<State> = { steps: stepsOf(steps.map((step) => step.text)) };
  if (isCommand) {
    change.flags = flags.filter((flag) => ![...ALWAYS_FLAGS, ...FRIENDLY_FLAGS].includes(flag));
    if (flags.some((flag) => FRIENDLY_FLAGS.includes(flag))) change.exact = false;
  }
  return { change, ignored };
}
