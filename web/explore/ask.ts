// Questions about the last run. They have a worker of their own, which keeps that run's history.

import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { engine } from "../engine/browser.ts";
import type { Calls } from "../engine/protocol.ts";
import { session } from "../playground/document.ts";
import { LIMIT_SECONDS, messageOf } from "../ui/session.ts";
import { requestOf, type State } from "../ui/state.ts";

const historian = engine.twin();

export const VIEWS = ["Timeline", "Why not?", "Control flow", "Data flow", "LLVM IR"] as const;

/** The view that is open. */
export const view = signal<(typeof VIEWS)[number] | undefined>(undefined);

/** What the timeline shows: one step of a stage, or else all of it. */
export const moment = signal<{ stage: number; step?: number } | undefined>(undefined);

export const ask = <Name extends keyof Calls>(name: Name, ...parameters: Parameters<Calls[Name]>) =>
  historian.call(name, parameters, { seconds: LIMIT_SECONDS });

export type Answer<T> = { value?: T; failure?: string; isKnown: boolean };

/** The answer to a question about the last run. While one is under way only the latest other waits,
 * so a view keeps up with a slider as well as the engine can. */
export function useAnswer<T>(
  question: (run: ReturnType<typeof requestOf>, state: State) => Promise<T>,
  inputs: unknown[],
): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({ isKnown: false });
  const waiting = useRef<(() => Promise<T>)[]>([]);
  const state = session.result.value?.state;
  useEffect(() => {
    const queue = waiting.current;
    if (!state) return;
    const isIdle = queue.length === 0;
    queue.splice(1, 1, () => question(requestOf(state), state));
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
  }, [state, ...inputs]);
  return answer;
}
