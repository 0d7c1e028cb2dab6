// Help with the order of lowerings. The engine knows the passes; this only asks it and shows the answer.

import { useSignal, useSignalEffect } from "@preact/signals";
import { ArrowDownToLine } from "lucide-preact";
import type { JSX } from "preact";
import { engine } from "../engine/browser.ts";
import type { LoweringAdvice } from "../engine/protocol.ts";
import { LIMIT_SECONDS } from "../ui/session.ts";
import { requestOf, type State, type Step } from "../ui/state.ts";
import { Advice, listed } from "./Advice.tsx";
import { session } from "./document.ts";
import { complain, notify } from "./notice.ts";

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
    if (advice?.additions.length) session.update({ steps: withAdditions(state.steps, advice) });
    else notify({ text: whyNothing(advice), isError: advice?.left.length !== 0 });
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

/** Shows only when a pipeline that lowers to LLVM has left other ops behind. */
export function LoweringOffer(): JSX.Element | null {
  const shown = useSignal<{ state: State; advice: LoweringAdvice } | undefined>(undefined);
  useSignalEffect(() => {
    const [result, state, run] = [session.result.value, session.state.peek(), new AbortController()];
    const show = (advice?: LoweringAdvice): void => {
      if (!run.signal.aborted) shown.value = advice?.left.length ? { state, advice } : undefined;
    };
    if (result?.success && result.lowersToLlvm) advise(state, run.signal).then(show, () => show());
    else show();
    return () => run.abort();
  });
  if (!shown.value) return null;

  const { state, advice } = shown.value;
  const steps = withAdditions(state.steps, advice);
  const places = steps.flatMap((step, index) => {
    const next = steps.slice(index).find((other) => other.enabled && state.steps.includes(other));
    return state.steps.includes(step) ? [] : [{ pass: step.text, place: next ? `before ${next.text}` : "at the end" }];
  });
  const stuck = advice.left.filter(({ isSolved }) => !isSolved);
  return (
    <Advice
      label="Left to lower"
      action={["Add this pass", "Add these passes"][Math.min(places.length, 2) - 1]}
      onAccept={state.steps === session.state.value.steps ? () => session.update({ steps }) : undefined}
    >
      <strong>Not lowered to LLVM:</strong> <code>{named(advice.left)}</code>.{" "}
      {[...Map.groupBy(places, ({ place }) => place)].map(([place, group]) => (
        <span key={place}>
          Add <code>{group.map(({ pass }) => pass).join(", ")}</code> {place}.{" "}
        </span>
      ))}
      {stuck.length > 0 && <span>No pass of irlab lowers {named(stuck)} here.</span>}
    </Advice>
  );
}
