// What the page can do for a text that was pasted as it came.

import { useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { engine } from "../engine/browser.ts";
import { readPipeline } from "../ui/pipeline.ts";
import { LIMIT_SECONDS, type Result } from "../ui/session.ts";
import { passesOf, requestOf, type State, stepsOf } from "../ui/state.ts";
import { session } from "./document.ts";

const MAX_NAMED = 4;
const RUN_LINE = /^ *\/\/ *RUN:(?:.*\\ *\n)*.*/m;
const REPRODUCER = /mlir_reproducer: *\{\s*pipeline: *"(.*)"/;
const FOREIGN_DIALECT = /^irlab has no `(.+)` dialect/;

interface Offer {
  text: ComponentChildren;
  action: string;
  change: Partial<State>;
}

async function namedPipeline(state: State): Promise<Offer | undefined> {
  const named = REPRODUCER.exec(state.source)?.[1] ?? RUN_LINE.exec(state.source)?.[0];
  if (named === undefined || (named.includes("RUN:") && !named.includes("-opt"))) return undefined;
  const { change } = await readPipeline(named);
  const names = (change.steps ?? []).map(({ text }) => text);
  if (names.every((name) => state.steps.some(({ text }) => text === name))) return undefined;
  const first = names.slice(0, MAX_NAMED).map((name) => name.replace(/\{[^{}]*\}/g, ""));
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more.` : ".";
  const text = ["This file names its own passes: ", <code key="passes">{first.join(", ")}</code>, more];
  return { text, action: "Use them", change };
}

async function renamedPasses({ steps }: State, result: Result): Promise<Offer | undefined> {
  if (result.missing.length === 0) return undefined;
  const read = await engine.call("readCommandLine", [result.missing.join(",")]);
  const old = read.steps.filter(({ successors }) => successors !== undefined);
  if (old.length === 0) return undefined;
  const now = steps.flatMap((step) => {
    const successors = old.find(({ text }) => text === step.text)?.successors;
    return successors ? stepsOf(successors) : [step];
  });
  // Several old passes in a row may have become one.
  const change = { steps: now.filter((step, index) => steps.includes(step) || step.text !== now[index - 1]?.text) };
  const fates = old.map(({ name, successors }) => (
    <span key={name}>
      <code>{name}</code> {successors?.length ? ["is now ", <code key="now">{successors.join(", ")}</code>] : "is gone"}
      .{" "}
    </span>
  ));
  return { text: ["This pipeline is for an older MLIR: ", fates], action: "Update it", change };
}

/** Offered only if it would change the output. */
async function assumedPurity(state: State, result: Result, signal: AbortSignal): Promise<Offer | undefined> {
  const dialects = result.diagnostics.flatMap(({ message }) => FOREIGN_DIALECT.exec(message)?.[1] ?? []);
  if (!result.success || dialects.length === 0 || passesOf(state).length === 0) return undefined;
  const flag = `--assume-pure=${[...new Set(dialects)].join(",")}`;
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
        <section class="advice" aria-label={action} key={action}>
          <p>{text}</p>
          <button type="button" class="primary" onClick={() => session.update(change)}>
            {action}
          </button>
        </section>
      ))}
    </>
  );
}
