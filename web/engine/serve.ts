// The worker's side of the protocol.

import init, {
  adviseLowering,
  complete,
  Exploration,
  folds,
  format,
  lookUp,
  lowersToLlvm,
  passes,
  readCommandLine,
  run,
  runWithFlags,
  updatePipeline,
} from "./generated/irlab.js";
import type { Message, Request, Run } from "./protocol.ts";

let send: (message: Message) => void;

/** A run as the playground wants it: timed, and with the steps that name a pass that irlab lacks. */
function play(...[source, steps, flags, dialect, patterns]: Run) {
  const started = performance.now();
  const report = runWithFlags(source, steps.join(","), flags, dialect, patterns, (pass) => send({ pass }));
  const milliseconds = performance.now() - started;
  const missing = steps.filter((step) => readCommandLine(step).steps.some(({ known }) => !known));
  return { ...report, milliseconds, missing, lowersToLlvm: steps.some(lowersToLlvm) };
}

let last: { run: Run; exploration: Exploration } | undefined;

/** The last run that was looked into is kept, since the next question is mostly about it too. */
function explored(run: Run): Exploration {
  const [source, steps, flags, dialect, patterns] = run;
  if (!last?.run.every((part, index) => String(part) === String(run[index]))) {
    last?.exploration.free();
    last = { run, exploration: new Exploration(source, steps.join(","), flags, dialect, patterns) };
  }
  return last.exploration;
}

export const calls = {
  ...{ adviseLowering, passes, play, readCommandLine, run, updatePipeline },
  ...{ complete, folds, format, lookUp },
  stages: (run: Run) => explored(run).stages(),
  change: (run: Run, stage: number, step: number | undefined) => explored(run).change(stage, step),
  steps: (run: Run, stage: number, from: number, to: number) => explored(run).steps(stage, from, to),
  counterparts: (run: Run, line: number, isOutput: boolean) => [...explored(run).counterparts(line, isOutput)],
  verdict: (run: Run, line: number, isOutput: boolean) => explored(run).verdict(line, isOutput),
  graph: (run: Run, line: number, ofData: boolean) => explored(run).graph(line, ofData),
};

export async function answer({ module, name, parameters }: Request, post: (message: Message) => void): Promise<void> {
  send = post;
  try {
    await init({ module_or_path: module });
    post({ value: Reflect.apply(calls[name], undefined, parameters) });
  } catch (error) {
    post({ failure: String(error) });
  }
}
