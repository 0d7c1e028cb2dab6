import { type Engine, TooDeep } from "../engine/client.ts";
import { type Options, type PassInfo, type Report, TOO_DEEP } from "../engine/protocol.ts";

export type { Diagnostic, Fix, Input, Note, Options, PassInfo, Report, Severity } from "../engine/protocol.ts";

/** The engine. It runs in a worker, which is replaced if it ever fails. */
export interface Irlab {
  /** Parses, verifies, rewrites and prints a program. Bad input gives diagnostics. Only a wrong option throws. */
  run(source: string, options?: Options): Promise<Report>;
  /** The passes that a pipeline can name. */
  passes(): Promise<PassInfo[]>;
}

export interface LoadOptions {
  /** The address of the package's `irlab.wasm`, for a bundler that does not find it. Only the first load uses it. */
  wasm?: string | URL;
}

const ENCODER = new TextEncoder();
const DECODER = new TextDecoder("utf-8", { ignoreBOM: true });

/** The room that the worst case would need mostly holds the output later, and saves fresh memory for that. */
function encode(text: string): Uint8Array {
  const room = new Uint8Array(3 * text.length);
  return room.subarray(0, ENCODER.encodeInto(text, room).written);
}

export async function open(engine: Engine, { wasm }: LoadOptions = {}): Promise<Irlab> {
  await engine.load(wasm);
  return {
    async run(source, options = {}) {
      if (typeof source !== "string") throw new TypeError("the source must be a string");
      if (typeof options !== "object" || options === null || Array.isArray(options)) {
        throw new TypeError('the options must be an object, such as { pipeline: "cse" }');
      }
      // In JavaScript, an option that is undefined is one that is not given.
      const given = Object.entries(options).filter(([, value]) => value !== undefined);
      try {
        const answer = await engine.call("runChecked", [encode(source), Object.fromEntries(given)]);
        if ("mistake" in answer) throw new TypeError(answer.mistake);
        const [report, output] = answer;
        return { ...report, output: output && DECODER.decode(output) };
      } catch (error) {
        if (error instanceof TooDeep) return engine.call("refusal", [TOO_DEEP]);
        throw error;
      }
    },
    passes: () => engine.call("passes", []),
  };
}
