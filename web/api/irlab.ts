import { type Engine, TooDeep } from "../engine/client.ts";
import { type Options, type PassInfo, type Report, TOO_DEEP } from "../engine/protocol.ts";

export type { Diagnostic, Fix, Input, Note, Options, PassInfo, Report, Severity } from "../engine/protocol.ts";

/** The engine. It runs in a worker, which is replaced if it ever fails. */
export interface Irlab {
  /** Parses, verifies, rewrites and prints a program. Bad input gives diagnostics, not an exception. */
  run(source: string, options?: Options): Promise<Report>;
  /** The passes that a pipeline can name. */
  passes(): Promise<PassInfo[]>;
}

export async function open(engine: Engine): Promise<Irlab> {
  await engine.load();
  return {
    async run(source, options = {}) {
      if (typeof source !== "string") throw new TypeError("the source must be a string");
      // In JavaScript, an option that is undefined is one that is not given.
      const given = Object.entries(options).filter(([, value]) => value !== undefined);
      return engine.call("run", [source, Object.fromEntries(given)]).catch((error: unknown) => {
        if (error instanceof TooDeep) return engine.call("refusal", [TOO_DEEP]);
        throw error;
      });
    },
    passes: () => engine.call("passes", []),
  };
}
