// A state, and the engine's result for it, which follows each change.

import { batch, computed, effect, type Signal, signal } from "@preact/signals";
import { engine } from "../engine/browser.ts";
import { Live } from "../engine/live.ts";
import type { Played } from "../engine/protocol.ts";
import { requestOf, type State } from "./state.ts";

export const LIMIT_SECONDS = 20;

/** How long after a keystroke the typing counts as paused. */
export const PAUSE_MS = 200;
/** A run that takes longer shows its pass, and can be cancelled. */
const SLOW_MS = 400;

export type Result = Played & {
  /** About how long the run would take if nothing of an earlier one could be used. */
  coldMilliseconds: number;
  /** What was run. */
  state: State;
};

export class Session {
  readonly state: Signal<State>;
  // Parts of the state that typing leaves alone, for views that need not be drawn again at each keystroke.
  readonly steps = computed(() => this.state.value.steps);
  readonly flags = computed(() => this.state.value.flags);
  readonly exact = computed(() => this.state.value.exact);
  readonly result = signal<Result | undefined>(undefined);
  /** The same, but it stands still while someone types. Work that would slow the next keystroke follows this. */
  readonly settled = signal<Result | undefined>(undefined);
  /** Why the engine gave no result. */
  readonly failure = signal<string | undefined>(undefined);
  /** The last output that there was. */
  readonly output = signal("");
  /** Whether `output` is from before the input broke. */
  readonly stale = signal(false);
  /** A quick run leaves this "ready", so that a keystroke draws nothing for it. */
  readonly activity = signal<"loading" | "ready" | "slow">("loading");
  /** The pass that the run is in. */
  readonly pass = signal<string | undefined>(undefined);
  /** How many programs it has shown. An answer about an earlier one is dropped. */
  openings = 0;
  #current = new AbortController();
  #live = new Live(engine);
  #pause: ReturnType<typeof setTimeout> | undefined;
  #slowing: ReturnType<typeof setTimeout> | undefined;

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
    this.#settle(undefined);
    this.failure.value = undefined;
    this.state.value = state;
  }

  async #run(state: State, signal: AbortSignal): Promise<void> {
    this.pass.value = undefined;
    try {
      await engine.load();
      this.#awaitResult();
      const onPass = (name: string): void => {
        this.pass.value = name;
      };
      const limits = { signal, seconds: LIMIT_SECONDS, onPass };
      const idle = state.steps.filter((step) => !step.enabled).map((step) => step.text);
      const { isPartial, ...played } = await this.#live.play(requestOf(state), idle, limits);
      const earlier = isPartial ? (this.result.peek()?.coldMilliseconds ?? 0) : 0;
      const coldMilliseconds = Math.max(played.milliseconds, earlier);
      this.#show({ ...played, coldMilliseconds, state }, undefined);
    } catch (error) {
      this.#show(undefined, messageOf(error));
    }
  }

  /** The time counts from the first run that has had no result, however many have replaced it. */
  #awaitResult(): void {
    if (this.activity.peek() === "loading") this.activity.value = "ready";
    this.#slowing ??= setTimeout(() => (this.activity.value = "slow"), SLOW_MS);
  }

  #settle(result: Result | undefined): void {
    clearTimeout(this.#pause);
    this.settled.value = result;
  }

  #show(result: Result | undefined, failure: string | undefined): void {
    const before = this.result.peek()?.state;
    const isTyping = before && result && before.source !== result.state.source && before.steps === result.state.steps;
    clearTimeout(this.#slowing);
    this.#slowing = undefined;
    batch(() => {
      clearTimeout(this.#pause);
      if (isTyping) this.#pause = setTimeout(() => this.#settle(result), PAUSE_MS);
      else this.#settle(result);
      this.result.value = result;
      this.failure.value = failure;
      this.stale.value = result?.output === undefined;
      if (result?.output !== undefined) this.output.value = `${result.output.trimEnd()}\n`;
      this.activity.value = "ready";
    });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
