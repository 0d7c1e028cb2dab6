// Questions about a run. They have a worker of their own, which keeps that run's history.

import { effect } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { engine } from "../engine/browser.ts";
import type { Calls } from "../engine/protocol.ts";
import { LIMIT_SECONDS, messageOf } from "../ui/session.ts";

const historian = engine.twin();

export function ask<Name extends keyof Calls>(
  name: Name,
  parameters: Parameters<Calls[Name]>,
  signal?: AbortSignal,
): Promise<ReturnType<Calls[Name]>> {
  return historian.call(name, parameters, { seconds: LIMIT_SECONDS, signal });
}

/** Asks anew whenever a signal changes that the question reads before it first waits. A failure gives no answer. */
export function follow<T>(question: (signal: AbortSignal) => Promise<T>, take: (answer: T | undefined) => void): void {
  effect(() => {
    const run = new AbortController();
    const answer = question(run.signal).catch(() => undefined);
    void answer.then((value) => run.signal.aborted || take(value));
    return () => run.abort();
  });
}

export type Answer<T> = { value?: T; failure?: string; isKnown: boolean };

/** The answer to a question about these inputs. While one is under way only the latest other waits,
 * so a view keeps up with a slider as well as the engine can. */
export function useAnswer<T>(question: () => Promise<T>, inputs: unknown[]): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({ isKnown: false });
  const waiting = useRef<(() => Promise<T>)[]>([]);
  useEffect(() => {
    const queue = waiting.current;
    const isIdle = queue.length === 0;
    queue.splice(1, 1, question);
    const work = async (): Promise<void> => {
      for (; queue[0]; queue.shift()) {
        const outcome = await queue[0]().then(
          (value) => ({ value }),
          (error) => ({ failure: messageOf(error) }),
        );
        setAnswer({ ...outcome, isKnown: true });
      }
    };
    if (isIdle) void work();
  }, inputs);
  return answer;
}
