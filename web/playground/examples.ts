import branches from "../../static/examples/branches.mlir?raw";
import fold from "../../static/examples/fold.mlir?raw";
import foreign from "../../static/examples/foreign.mlir?raw";
import loops from "../../static/examples/loops.mlir?raw";
import symbols from "../../static/examples/symbols.mlir?raw";
import { BLANK, cleanText, type State, stepsOf } from "../ui/state.ts";

export interface Example {
  title: string;
  state: State;
}

function example(title: string, source: string, ...passes: string[]): Example {
  return { title, state: { ...BLANK, source: cleanText(source), steps: stepsOf(passes) } };
}

export const FIRST_EXAMPLE = example("Fold and merge", fold, "canonicalize", "cse");

export const EXAMPLES = [
  FIRST_EXAMPLE,
  example("Straighten branches", branches, "canonicalize"),
  example("Simplify loops", loops, "canonicalize"),
  example("Remove dead functions", symbols, "symbol-dce"),
  example("Ops of unknown dialects", foreign, "canonicalize"),
];
