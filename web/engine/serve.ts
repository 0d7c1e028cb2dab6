// The worker's side of the protocol.

import init, {
  adviseLowering,
  awaitedPass,
  changingPasses,
  completeOptions,
  EditedText,
  Exploration,
  folds,
  joinSteps,
  judgeAnswer,
  Live,
  lowersToLlvm,
  namedPipelines,
  optionValue,
  PassLog,
  passes,
  readCommandLine,
  reduce,
  refusal,
  retype,
  run,
  runWithFlags,
  setOption,
  updatePipeline,
  usesPatterns,
  withoutPattern,
  writeChecks,
} from "./generated/irlab.js";
import {
  buffersOf,
  isStackOverflow,
  type Message,
  type Options,
  type Report,
  type Request,
  type Run,
  type Text,
  type TextEdit,
} from "./protocol.ts";

let send: (message: Message) => void;

type Setup = [steps: string[], flags: string[], dialect: string, patterns: string];

const tellPass = (pass: string): void => send({ pass });

/** A report as the playground wants it: timed, and with what its steps are. `idle` are those that are switched off. */
function described(report: Report, started: number, [steps, , dialect, patterns]: Setup, idle: string[] = []) {
  const milliseconds = performance.now() - started;
  const missing = [...steps, ...idle].filter((step) => readCommandLine(step).steps.some(({ known }) => !known));
  return {
    ...report,
    milliseconds,
    missing,
    /** Whether all went well up to the checks. */
    hasRun: report.success || report.checks.length > 0,
    lowersToLlvm: steps.some(lowersToLlvm),
    usesPatterns: patterns.trim() !== "" && usesPatterns(steps, dialect, patterns),
  };
}

function play(...[source, ...setup]: Run) {
  const started = performance.now();
  return described(runWithFlags(source, ...setup, tellPass), started, setup);
}

/** An edit of the source that the call `since` left, or else of the empty one. */
interface Change {
  since: number | undefined;
  call: number;
  edit: TextEdit;
}

let live: Live | undefined;
let lastCall: number | undefined;

/** Gives nothing if it does not have the source that was edited. */
function playEdit({ since, call, edit }: Change, ...[steps, flags, dialect, patterns, idle]: [...Setup, string[]]) {
  if (since !== undefined && since !== lastCall) return undefined;
  const started = performance.now();
  live ??= new Live();
  if (since === undefined) live.clear();
  live.edit(edit.from, edit.to, edit.insert);
  lastCall = call;
  const { report, ...rest } = live.run(steps, flags, dialect, patterns, tellPass);
  return { ...described(report, started, [steps, flags, dialect, patterns], idle), ...rest };
}

/** A run for a caller whose options no compiler has checked. */
function runChecked(source: Uint8Array, options: Options): ReturnType<typeof run> | { mistake: string } {
  const names = Object.keys(completeOptions({}));
  for (const [name, value] of Object.entries(options)) {
    if (!names.includes(name)) return { mistake: `there is no option \`${name}\`; there are ${names.join(", ")}` };
    try {
      completeOptions({ [name]: value });
    } catch (error) {
      return { mistake: `the option \`${name}\` has the wrong type (${(error as Error).message})` };
    }
  }
  return run(source, options);
}

type Key = (string | string[])[];

/** Keeps the last few things that were made, since the next question is mostly about one of them too. */
function keeping<K extends Key, T extends { free(): void }>(count: number, make: (key: K) => T): (key: K) => T {
  const kept: { key: K; made: T }[] = [];
  const isSame = (a: string | string[], b: unknown): boolean =>
    typeof a === "string" ? a === b : JSON.stringify(a) === JSON.stringify(b);
  return (key) => {
    const index = kept.findIndex((other) => other.key.every((part, at) => isSame(part, key[at])));
    if (index < 0 && kept.length === count) kept.shift()?.made.free();
    const [entry = { key, made: make(key) }] = index < 0 ? [] : kept.splice(index, 1);
    kept.push(entry);
    return entry.made;
  };
}

const explored = keeping(2, (run: Run) => new Exploration(...run));
const edited = keeping(3, (text: Text) => new EditedText(...text));
const logged = keeping(1, ([text]: [string]) => new PassLog(text));

/** Steps are easier to follow by the input's names, whatever the output has. */
function stepped([source, steps, flags, dialect, patterns]: Run): Exploration {
  return explored([source, steps, [...new Set([...flags, "--keep-names"])], dialect, patterns]);
}

export const calls = {
  ...{ adviseLowering, passes, play, playEdit, refusal, runChecked },
  ...{ joinSteps, namedPipelines, retype, updatePipeline, withoutPattern },
  ...{ awaitedPass, changingPasses, judgeAnswer, setOption, writeChecks },
  optionValues: (step: string, names: string[]) => names.map((name) => optionValue(step, name)),
  reduce: (run: Run) => reduce(...run, (reduced) => send({ reduced })),
  folds,
  lookUp: (text: Text, offset: number) => edited(text).lookUp(offset),
  complete: (text: Text, offset: number) => edited(text).complete(offset),
  held: (text: Text, offset: number, name: string, values: string) => edited(text).held(offset, name, values),
  format: (text: Text) => edited(text).format(),
  logRows: (text: string) => logged([text]).rows(),
  logDiff: (text: string, row: number, symbol: string | undefined) => logged([text]).diff(row, symbol),
  logText: (text: string, row: number, symbol: string | undefined) => logged([text]).text(row, symbol),
  checkLogMeaning: (text: string, row: number) => logged([text]).checkMeaning(row),
  checkMeaning: (run: Run, stage: number) => stepped(run).checkMeaning(stage),
  runnables: (run: Run) => stepped(run).runnables(),
  call: (run: Run, part: number, name: string, values: string) => stepped(run).call(part, name, values),
  costs: (run: Run, part: number, name: string, values: string, cacheBytes: number) =>
    stepped(run).costs(part, name, values, cacheBytes),
  transforms: (run: Run, stage: number) => stepped(run).transforms(stage),
  rangeDiff: (run: Run, stage: number, from: number, to: number) => stepped(run).rangeDiff(stage, from, to),
  checkRange: (run: Run, stage: number, from: number, to: number) => stepped(run).checkRange(stage, from, to),
  schedulePoint: (run: Run, line: number) => stepped(run).schedulePoint(line),
  heldLines: (run: Run, line: number, handle: string, after: number | undefined) =>
    stepped(run).heldLines(line, handle, after),
  stages: (run: Run) => stepped(run).stages(),
  diff: (run: Run, stage: number, step: number | undefined) => stepped(run).diff(stage, step),
  steps: (run: Run, stage: number, from: number, to: number) => stepped(run).steps(stage, from, to),
  counterparts: (run: Run, line: number, isOutput: boolean) => [...explored(run).counterparts(line, isOutput)],
  verdict: (run: Run, line: number, isOutput: boolean) => explored(run).verdict(line, isOutput),
  graph: (run: Run, line: number, ofData: boolean) => explored(run).graph(line, ofData),
};

type Post = (message: Message, transfer?: ArrayBuffer[]) => void;

export async function answer({ module, name, parameters }: Request, post: Post): Promise<void> {
  send = post;
  try {
    await init({ module_or_path: module });
    const value: unknown = Reflect.apply(calls[name], undefined, parameters);
    post({ value }, buffersOf(value));
  } catch (error) {
    post({ failure: String(error), isTooDeep: isStackOverflow(error) });
  }
}
