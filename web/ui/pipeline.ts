import { engine } from "../engine/browser.ts";
import type { Setup } from "../engine/protocol.ts";
import { ALWAYS_FLAGS, FRIENDLY_FLAGS, type State } from "./state.ts";

export interface Reading {
  change: Partial<State>;
  /** Flags that irlab does not have. */
  ignored: string[];
}

/** What passes and flags do to a state. The flags that the page gives anyway are not kept. */
export function changeFor({ steps, flags }: Setup, state: State): Partial<State> {
  const exact = state.exact && !flags.some((flag) => FRIENDLY_FLAGS.includes(flag));
  // The page splits a test by itself, and not at a ruler as this flag would.
  const given = [...ALWAYS_FLAGS, ...FRIENDLY_FLAGS, ...(exact ? [] : ["--split-input-file"])];
  return { steps, exact, flags: flags.filter((flag) => !given.includes(flag) || state.flags.includes(flag)) };
}

/** What a typed pipeline, or a pasted command line, does to a state. */
export async function readPipeline(text: string, state: State): Promise<Reading> {
  const { setup, ignored } = await engine.call("retype", [{ steps: state.steps, flags: state.flags }, text]);
  return { change: changeFor(setup, state), ignored };
}
