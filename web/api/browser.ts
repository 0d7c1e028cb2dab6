import { engine } from "../engine/browser.ts";
import { type Irlab, open } from "./irlab.ts";

export type { Diagnostic, Irlab, Note, Options, PassInfo, Report, Severity } from "./irlab.ts";

/** Loads the engine. All calls share one download and one worker. */
export function load(): Promise<Irlab> {
  return open(engine);
}
