// A state, and the engine's result for it, which follows each change.

import { batch, effect, type Signal, signal } from "@preact/signals";
import { engine } from "../engine/browser.ts";
import type { Calls, Input } from "../engine/protocol.ts";
import { requestOf, type State } from "./state.ts";

export const LIMIT_SECONDS = 20;

export type Result = ReturnType<Calls["play"]> & {
  /** What was run. */
  state: State;
  /** The texts that the diagnostics point into. */
  texts: Record<Input, string>;
};

export class Session {
  readonly state: Signal<State>;
  readonly result = signal<Result | undefined>(undefined);
  /** Why the engine gave no result. */
  readonly failure = signal<string | undefined>(undefined);
  /** The last output that there was. */
  readonly output = signal("");
  /** Whether `output` is from before the input broke. */
  readonly stale = signal(false);
  readonly busy = signal(true);
  /** The pass that the run is in. */
  readonly pass = signal<string | undefined>(undefined);
  /** How many programs it has shown. An answer about an earlier one is dropped. */
  openings = 0;
  #current = new AbortController();

  constructor(state: State) {
    this.state = signal(state);
    effect(() => {
      const run = new AbortController();
      this.#current = run;
      void this.#run(this.state.value, run.signal);
      return () => run.abort();
    });
  }

  update(change: Partial<State>): void {
    this.state.value = { ...this.state.peek(), ...change };
  }

  cancel(): void {
    this.#current.abort();
    engine.abandon();
    this.#show(undefined, "The run was cancelled.");
  }

  /** Shows another program, to which the last output does not belong. */
  open(state: State): void {
    this.openings++;
    if (state === this.state.peek()) return;
    this.output.value = "";
    this.result.value = undefined;
    this.failure.value = undefined;
    this.state.value = state;
  }

  async #run(state: State, signal: AbortSignal): Promise<void> {
    this.busy.value = true;
    this.pass.value = undefined;
    try {
      const onPass = (name: string): void => {
        this.pass.value = name;
      };
      const limits = { signal, seconds: LIMIT_SECONDS, onPass };
      const idle = state.steps.filter((step) => !step.enabled).map((step) => step.text);
      const report = await engine.call("play", [...requestOf(state), idle], limits);
      this.#show({ ...report, state, texts: textsOf(state) }, undefined);
    } catch (error) {
      this.#show(undefined, messageOf(error));
    }
  }

  #show(result: Result | undefined, failure: string | undefined): void {
    batch(() => {
      this.result.value = result;
      this.failure.value = failure;
      this.stale.value = result?.output === undefined;
      if (result?.output !== undefined) this.output.value = `${result.output.trimEnd()}\n`;
      this.busy.value = false;
    });
  }
}

export function textsOf({ source, dialect, patterns }: State): Record<Input, string> {
  return { program: source, dialect, patterns, compared: "" };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
