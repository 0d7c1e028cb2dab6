// Runs one text after another. Only the edit goes to the worker, and only the change of the output comes back.

import type { Engine, Limits } from "./client.ts";
import { applyEdit, editBetween } from "./edit.ts";
import type { Played, Run } from "./protocol.ts";

/** The texts that the worker had after the call of this number. */
interface Known {
  call: number | undefined;
  source: string;
  output: string;
}

const NOTHING: Known = { call: undefined, source: "", output: "" };

let calls = 0;

export class Live {
  #engine: Engine;
  #known = NOTHING;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** `idle` are the steps that are switched off. */
  async play(run: Run, idle: string[], limits: Limits): Promise<Played & { isPartial: boolean }> {
    const [source, ...setup] = run;
    const known = this.#known;
    const call = ++calls;
    const change = { since: known.call, call, edit: editBetween(known.source, source) };
    const answer = await this.#engine.call("playEdit", [change, ...setup, idle], limits);
    // The worker is a new one, or has since answered a call that was dropped or was another's.
    if (!answer) {
      this.#known = NOTHING;
      return this.play(run, idle, limits);
    }
    const { edit, ...played } = answer;
    const output = edit && applyEdit(known.output, edit);
    this.#known = { call, source, output: output ?? known.output };
    return { ...played, output };
  }
}
