// What the page can do for a text that was pasted as it came.

import type { ComponentChildren } from "preact";
import { engine } from "../engine/browser.ts";
import type { Named } from "../engine/protocol.ts";
import { Message } from "../ui/Message.tsx";
import { changeFor } from "../ui/pipeline.ts";
import { LIMIT_SECONDS, type Result } from "../ui/session.ts";
import { hasSwitch, passesOf, requestOf, type State, stepsOf } from "../ui/state.ts";
import { listed } from "../ui/words.ts";

const KEEP_WHOLE = "--split-as-pasted=false";

export interface Choice {
  label: string;
  detail?: string;
  change: Partial<State>;
}

export interface Offer {
  /** What it is about. It also names the offer when that is dismissed. */
  label: string;
  text: ComponentChildren;
  choices: Choice[];
}

export type Finder = (result: Result, signal: AbortSignal) => Promise<Offer | undefined>;

const code = (text: string): ComponentChildren => <code key={text}>{text}</code>;

export const namedPipelines: Finder = async ({ state }, signal) => {
  const changeOf = ({ setup }: Named): Partial<State> => {
    const change = changeFor(setup, { ...state, flags: [] });
    return { ...change, flags: [...new Set([...state.flags.filter(hasSwitch), ...(change.flags ?? [])])] };
  };
  const all = await engine.call("namedPipelines", [state.source], { signal });
  // A line that only reads the file and prints it is not worth an offer.
  const named = all.filter((it) => it.passes.length > 0 || changeOf(it).flags?.some((flag) => !hasSwitch(flag)));
  const isChosen = (it: Named): boolean => {
    const { steps = [], flags = [] } = changeOf(it);
    const texts = (some: State["steps"]): string => JSON.stringify(some.map(({ text }) => text));
    return texts(steps) === texts(state.steps) && flags.every((flag) => hasSwitch(flag) || state.flags.includes(flag));
  };
  const [first] = named;
  if (!first || named.every(isChosen)) return undefined;

  const summary = (it: Named): string => listed(it.passes.length > 0 ? it.passes : it.setup.flags);
  const remarks = ({ lacking, changes }: Named): string =>
    (lacking.length > 0 ? ` irlab lacks ${listed(lacking)}, which will be switched off.` : "") +
    (changes.length > 0 ? ` For MLIR 22, ${changes.join("; ")}.` : "");
  const label = "Passes of this file";
  if (named.length === 1) {
    const text = [
      "This file names its own passes: ",
      code(summary(first)),
      ".",
      <Message key="remarks" text={remarks(first)} />,
    ];
    return { label, text, choices: [{ label: "Use them", change: changeOf(first) }] };
  }
  const choice = (it: Named): Choice => ({
    label: summary(it),
    detail: `Line ${it.line}${isChosen(it) ? ", in use" : ""}. ${it.setup.flags.join(" ")}${remarks(it)}`,
    change: changeOf(it),
  });
  return { label, text: `This file names ${named.length} pipelines of its own.`, choices: named.map(choice) };
};

export const renamedPasses: Finder = async ({ state, hasRun }, signal) => {
  const update = hasRun ? undefined : await engine.call("updatePipeline", [passesOf(state)], { signal });
  if (!update) return undefined;
  const pipeline = await engine.call("joinSteps", [update.steps, ","], { signal });
  const { setup } = await engine.call("retype", [{ steps: state.steps, flags: [] }, pipeline], { signal });
  const text = <Message text={`This pipeline is for an older MLIR: ${update.changes.join("; ")}.`} />;
  return { label: "Older passes", text, choices: [{ label: "Update it", change: { steps: setup.steps } }] };
};

export const idlePatterns: Finder = async ({ state, usesPatterns }) => {
  if (state.patterns.trim() === "" || usesPatterns) return undefined;
  const change = { steps: [...stepsOf(["apply-patterns"]), ...state.steps] };
  return { label: "Patterns", text: "No pass applies your patterns.", choices: [{ label: "Apply them", change }] };
};

export const idleSchedule: Finder = async ({ state }, signal) => {
  const pass = await engine.call("awaitedPass", [state.source, state.steps.map(({ text }) => text)], { signal });
  if (!pass) return undefined;
  const change = { steps: [...stepsOf([pass]), ...state.steps] };
  const text = ["This program holds a schedule, which ", code(pass), " carries out."];
  return { label: "Schedule", text, choices: [{ label: "Apply it", change }] };
};

/** Offered only if it would change the output. */
export const assumedPurity: Finder = async ({ state, hasRun, output, foreignDialects }, signal) => {
  if (!hasRun || foreignDialects.length === 0 || passesOf(state).length === 0) return undefined;
  const flag = `--assume-pure=${foreignDialects.join(",")}`;
  const change = { flags: [...state.flags.filter((other) => !other.startsWith("--assume-pure")), flag] };
  const tried = await engine.call("play", requestOf({ ...state, ...change }), { signal, seconds: LIMIT_SECONDS });
  if (!tried.hasRun || tried.output === output) return undefined;
  const text = `Ops of unknown dialects were left alone, as they may have effects. Taking them as pure
    removes more, but may merge two loads across a store.`;
  return { label: "Unknown ops", text, choices: [{ label: "Assume that they are pure", change }] };
};

export function splitInput({ state, chunks }: Result): Offer | undefined {
  if (chunks.length < 2) return undefined;
  const text = ["The input is split at ", code("// -----"), ` into ${chunks.length} parts, and each is run by itself.`];
  const flags = [...state.flags.filter((flag) => !flag.startsWith("--split-")), ...(state.exact ? [] : [KEEP_WHOLE])];
  return { label: "Split input", text, choices: [{ label: "Keep it whole", change: { flags } }] };
}

/** `pass` has removed the last op. */
export function nothingLeft({ steps }: State, pass: string): Offer {
  const text = [
    "The output is empty because nothing uses what the input defines, so ",
    code(pass),
    " removed it. To keep a value, return it from a public function.",
  ];
  const change = { steps: steps.map((step) => ({ ...step, enabled: false })) };
  return { label: "Nothing is left", text, choices: [{ label: "Switch off the passes", change }] };
}
