import { engine } from "../engine/browser.ts";
import { type Irlab, type LoadOptions, open } from "./irlab.ts";

export type { Diagnostic, Fix, Input, Irlab, LoadOptions, Note, Options, PassInfo, Report, Severity } from "./irlab.ts";

/** Loads the engine. All calls share one download and one worker. */
export function load(options?: LoadOptions): Promise<Irlab> {
  return open(engine, options);
}
