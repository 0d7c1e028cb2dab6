// Help with the order of lowerings. The engine knows the passes; this only asks it and shows the answer.

import { ArrowDownToLine } from "lucide-preact";
import type { JSX } from "preact";
import { engine } from "../../engine/browser.ts";
import type { LoweringAdvice } from "../../engine/protocol.ts";
import { LIMIT_SECONDS } from "../../ui/session.ts";
import { requestOf, type State, type Step } from "../../ui/state.ts";
import { listed } from "../../ui/words.ts";
import { session } from "../document.ts";
import { complain, notify } from "../notice.ts";
import type { Finder } from "../offers.tsx";

const LEAK_WARNING = "No pass can free the buffers that this lowering allocates, so the lowered program leaks them.";

function advise(state: State, signal?: AbortSignal): Promise<LoweringAdvice | undefined> {
  const limits = { signal, seconds: LIMIT_SECONDS };
  return engine.call("adviseLowering", requestOf(state), limits);
}

/** The engine counts only the steps that are switched on. */
function withAdditions(steps: Step[], { additions }: LoweringAdvice): Step[] {
  return additions.reduce((all, { pass, position }) => {
    const next = all.filter((step) => step.enabled)[position];
    return all.toSpliced(next ? all.indexOf(next) : all.length, 0, { text: pass, enabled: true });
  }, steps);
}

export function LowerButton(): JSX.Element {
  const lower = async (): Promise<void> => {
    const state = session.state.peek();
    const advice = await advise(state);
    if (state !== session.state.peek()) return;
    if (!advice?.additions.length) return notify({ text: whyNothing(advice), isError: advice?.left.length !== 0 });
    session.update({ steps: withAdditions(state.steps, advice) });
    if (advice.leaks) notify({ text: LEAK_WARNING, isError: true });
  };
  return (
    <button type="button" onClick={() => lower().catch(complain)}>
      <ArrowDownToLine /> Lower to LLVM
    </button>
  );
}

function whyNothing(advice: LoweringAdvice | undefined): string {
  if (!advice) return "The errors under Diagnostics must be mended first.";
  return advice.left.length > 0 ? `No pass of irlab lowers ${named(advice.left)}.` : "The result is all LLVM already.";
}

function named(left: LoweringAdvice["left"]): string {
  return listed(left.map(({ op, count }) => (count > 1 ? `${op} (${count})` : op)));
}

/** Offered only when a pipeline that lowers to LLVM has left other ops behind. */
export const leftToLower: Finder = async ({ state, hasRun, lowersToLlvm }, signal) => {
  const advice = hasRun && lowersToLlvm ? await advise(state, signal) : undefined;
  if (!advice?.left.length) return undefined;

  const steps = withAdditions(state.steps, advice);
  const places = steps.flatMap((step, index) => {
    const next = steps.slice(index).find((other) => other.enabled && state.steps.includes(other));
    return state.steps.includes(step) ? [] : [{ pass: step.text, place: next ? `before ${next.text}` : "at the end" }];
  });
  const stuck = advice.left.filter(({ isSolved }) => !isSolved);
  const text = (
    <>
      <strong>Not lowered to LLVM:</strong> <code>{named(advice.left)}</code>.{" "}
      {[...Map.groupBy(places, ({ place }) => place)].map(([place, group]) => (
        <span key={place}>
          Add <code>{group.map(({ pass }) => pass).join(", ")}</code> {place}.{" "}
        </span>
      ))}
      {advice.leaks && <span>{LEAK_WARNING} </span>}
      {stuck.length > 0 && <span>No pass of irlab lowers {named(stuck)} here.</span>}
    </>
  );
  const label = places.length > 1 ? "Add these passes" : "Add this pass";
  return { label: "Left to lower", text, choices: places.length > 0 ? [{ label, change: { steps } }] : [] };
};
