// What the page can do for a text that was pasted as it came.

import { useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { engine } from "../engine/browser.ts";
import { Message } from "../ui/Diagnostics.tsx";
import { readPipeline } from "../ui/pipeline.ts";
import { LIMIT_SECONDS, type Result } from "../ui/session.ts";
import { passesOf, requestOf, type State, stepsOf } from "../ui/state.ts";
import { Advice, listed } from "./Advice.tsx";
import { session } from "./document.ts";

const RUN_LINE = /^ *\/\/ *RUN:(?:.*\\ *\n)*.*/m;
const REPRODUCER = /mlir_reproducer: *\{\s*pipeline: *"(.*)"/;

interface Offer {
  text: ComponentChildren;
  action: string;
  change: Partial<State>;
}

async function namedPipeline(state: State): Promise<Offer | undefined> {
  const named = REPRODUCER.exec(state.source)?.[1] ?? RUN_LINE.exec(state.source)?.[0];
  if (named === undefined || (named.includes("RUN:") && !named.includes("-opt"))) return undefined;
  const { change } = await readPipeline(named, state);
  const names = (change.steps ?? []).map(({ text }) => text);
  if (names.every((name) => state.steps.some(({ text }) => text === name))) return undefined;
  const bare = names.map((name) => name.replace(/\{[^{}]*\}/g, ""));
  const text = ["This file names its own passes: ", <code key="passes">{listed(bare)}</code>, "."];
  return { text, action: "Use them", change };
}

async function renamedPasses(state: State, result: Result): Promise<Offer | undefined> {
  const update = result.success ? undefined : await engine.call("updatePipeline", [passesOf(state)]);
  if (!update) return undefined;
  const steps = [...stepsOf(update.steps), ...state.steps.filter((step) => !step.enabled)];
  const text = <Message text={`This pipeline is for an older MLIR: ${update.changes.join("; ")}.`} />;
  return { text, action: "Update it", change: { steps } };
}

/** Offered only if it would change the output. */
async function assumedPurity(state: State, result: Result, signal: AbortSignal): Promise<Offer | undefined> {
  const dialects = result.foreignDialects;
  if (!result.success || dialects.length === 0 || passesOf(state).length === 0) return undefined;
  const flag = `--assume-pure=${dialects.join(",")}`;
  const change = { flags: [...state.flags.filter((other) => !other.startsWith("--assume-pure")), flag] };
  const tried = await engine.call("play", requestOf({ ...state, ...change }), { signal, seconds: LIMIT_SECONDS });
  if (!tried.success || tried.output === result.output) return undefined;
  const text = `Ops of unknown dialects were left alone, as they may have effects. Taking them as pure
    removes or merges more, but may also merge two loads across a store.`;
  return { text, action: "Assume that they are pure", change };
}

const FINDERS = [namedPipeline, renamedPasses, assumedPurity];

export function Offers(): JSX.Element {
  const shown = useSignal<Offer[]>([]);
  useSignalEffect(() => {
    const [result, state, run] = [session.result.value, session.state.peek(), new AbortController()];
    const found = result ? FINDERS.map((find) => find(state, result, run.signal)) : [];
    void Promise.allSettled(found).then((all) => {
      if (!run.signal.aborted)
        shown.value = all.flatMap((offer) => (offer.status === "fulfilled" && offer.value) || []);
    });
    return () => run.abort();
  });
  return (
    <>
      {shown.value.map(({ text, action, change }) => (
        <Advice key={action} label={action} action={action} onAccept={() => session.update(change)}>
          {text}
        </Advice>
      ))}
    </>
  );
}
