import branches from "../../static/examples/branches.mlir?raw";
import complexDialect from "../../static/examples/complex.irdl?raw";
import complex from "../../static/examples/complex.mlir?raw";
import complexPatterns from "../../static/examples/complex.pdll?raw";
import distinct from "../../static/examples/distinct.mlir?raw";
import elements from "../../static/examples/elements.mlir?raw";
import fold from "../../static/examples/fold.mlir?raw";
import foreign from "../../static/examples/foreign.mlir?raw";
import loops from "../../static/examples/loops.mlir?raw";
import lower from "../../static/examples/lower.mlir?raw";
import replace from "../../static/examples/replace.mlir?raw";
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
  example("Distinct attributes", distinct, "cse"),
  example("Replace a type", replace, "replace-type{from=f64 to=f32}"),
  example("Memref elements", elements, "finalize-memref-to-llvm{use-aligned-alloc}"),
  example(
    "An outdated lowering",
    lower,
    "convert-scf-to-cf",
    "finalize-memref-to-llvm",
    "convert-func-to-llvm",
    "reconcile-unrealized-casts",
  ),
  {
    title: "A dialect of your own",
    state: {
      ...example("", complex, "apply-patterns").state,
      dialect: cleanText(complexDialect),
      patterns: cleanText(complexPatterns),
    },
  },
];
