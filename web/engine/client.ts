// A queue of calls in front of one worker, which is replaced when it traps or takes too long.

import { type Calls, type Message, type Progress, type Reply, type Request, TOO_DEEP } from "./protocol.ts";

export interface Thread {
  send(request: Request): void;
  stop(): void;
}

export interface Platform {
  /** Without an address, it takes the file that was built with it. */
  compile(address?: string | URL): Promise<WebAssembly.Module>;
  spawn(onMessage: (message: Message) => void): Thread;
}

export interface Limits {
  /** Drops the call. Its promise then never settles. */
  signal?: AbortSignal;
  /** How long the call may run. Only a call that has this limit makes way for others. */
  seconds?: number;
  onPass?(name: string): void;
  onReduced?(progress: Progress): void;
}

interface Job extends Limits {
  request: Request;
  /** It has run for longer than others should wait. */
  slow: boolean;
  settle(reply: Reply): void;
}

const PATIENCE_MS = 500;

/** The input is within the engine's limit on nesting, but the worker's stack is too small for it. */
export class TooDeep extends Error {
  constructor() {
    super(`The run was stopped: ${TOO_DEEP}.`);
  }
}

export class Engine {
  #platform: Platform;
  #module: Promise<WebAssembly.Module> | undefined;
  #thread: Thread | undefined;
  #queue: Job[] = [];
  #running: Job | undefined;
  #timers: ReturnType<typeof setTimeout>[] = [];

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  /** Downloads and compiles the engine, once. After a failure, the next call tries again. */
  load(address?: string | URL): Promise<WebAssembly.Module> {
    this.#module ??= this.#platform.compile(address).catch((error: unknown) => {
      this.#module = undefined;
      throw new Error(`The engine could not be loaded (${error}).`);
    });
    return this.#module;
  }

  async call<Name extends keyof Calls>(
    name: Name,
    parameters: Parameters<Calls[Name]>,
    limits: Limits = {},
  ): Promise<ReturnType<Calls[Name]>> {
    const request = { module: await this.load(), name, parameters };
    const reply = await new Promise<Reply>((settle) => {
      this.#queue.push({ ...limits, request, slow: false, settle });
      this.#advance();
    });
    if ("failure" in reply) throw reply.isTooDeep ? new TooDeep() : new Error(reply.failure);
    return reply.value as ReturnType<Calls[Name]>;
  }

  /** Frees the worker at once if its call was dropped, rather than when the next one needs it. */
  abandon(): void {
    if (this.#running?.signal?.aborted) this.#finish({ failure: "abandoned" });
  }

  /** Another queue with a worker of its own, for calls that should not wait for these. */
  twin(): Engine {
    return new Engine({ ...this.#platform, compile: () => this.load() });
  }

  #advance(): void {
    this.#queue = this.#queue.filter((job) => !job.signal?.aborted);
    const quick = this.#queue.find((job) => !job.slow);
    const running = this.#running;
    if (running) {
      if (running.slow && quick) this.#interrupt(running);
      return;
    }
    const job = quick ?? this.#queue[0];
    if (!job) return;
    this.#queue.splice(this.#queue.indexOf(job), 1);
    this.#start(job);
  }

  #start(job: Job): void {
    this.#running = job;
    if (job.seconds !== undefined) {
      const markSlow = (): void => {
        job.slow = true;
        this.#advance();
      };
      const giveUp = (): void => this.#finish({ failure: `The run was stopped after ${job.seconds} seconds.` });
      this.#timers = [setTimeout(markSlow, PATIENCE_MS), setTimeout(giveUp, job.seconds * 1000)];
    }
    try {
      this.#thread ??= this.#spawn();
      this.#thread.send(job.request);
    } catch (error) {
      this.#finish({ failure: String(error) });
    }
  }

  #spawn(): Thread {
    const thread = this.#platform.spawn((message) => {
      if (thread !== this.#thread) return;
      if ("pass" in message) this.#running?.onPass?.(message.pass);
      else if ("reduced" in message) this.#running?.onReduced?.(message.reduced);
      else
        this.#finish(
          "failure" in message ? { ...message, failure: `The engine stopped (${message.failure}).` } : message,
        );
    });
    return thread;
  }

  /** Sends the running job to the back of the queue, to start afresh. */
  #interrupt(job: Job): void {
    this.#queue.push(job);
    this.#running = undefined;
    this.#finish({ failure: "interrupted" });
  }

  #finish(reply: Reply): void {
    this.#timers.splice(0).forEach(clearTimeout);
    if ("failure" in reply) {
      this.#thread?.stop();
      this.#thread = undefined;
    }
    if (!this.#running?.signal?.aborted) this.#running?.settle(reply);
    this.#running = undefined;
    this.#advance();
  }
}
