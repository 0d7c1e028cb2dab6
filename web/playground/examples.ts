import { BLANK, cleanText, stepsOf } from "../ui/state.ts";
import { type Example, FIRST_EXAMPLE } from "./firstExample.ts";

const FOLDER = "../../static/examples/";
const FILES = import.meta.glob<string>("../../static/examples/*", { query: "?raw", import: "default", eager: true });

/** An example has a program, and a dialect and patterns if there are files of its name. */
function example(title: string, name: string, ...passes: string[]): Example {
  const file = (extension: string): string => cleanText(FILES[`${FOLDER}${name}.${extension}`] ?? "");
  const texts = { source: file("mlir"), dialect: file("irdl"), patterns: file("pdll") };
  return { title, state: { ...BLANK, ...texts, steps: stepsOf(passes) } };
}

const BUFFERIZE =
  "one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map}";

/** By the heading that they have in the menu. */
export const EXAMPLES: Record<string, Example[]> = {
  "First steps": [
    FIRST_EXAMPLE,
    example("Why an op stays", "unchanged", "canonicalize"),
    example("Straighten branches", "branches", "canonicalize"),
    example("Inline a call", "inline", "inline"),
    example("Remove dead functions", "symbols", "symbol-dce"),
  ],
  "Loops and buffers": [
    example("Simplify loops", "loops", "canonicalize"),
    example("Fuse two loops", "fusion", "affine-loop-fusion"),
    example("A write that needs a copy", "copy", "one-shot-bufferize{bufferize-function-boundaries}"),
    example("A use after free", "freed", "convert-linalg-to-loops"),
  ],
  Lowering: [
    example(
      "A matmul, down to LLVM IR",
      "matmul",
      BUFFERIZE,
      "convert-linalg-to-loops",
      "convert-scf-to-cf",
      "convert-to-llvm",
      "reconcile-unrealized-casts",
    ),
    example(
      "An outdated lowering",
      "lower",
      "convert-scf-to-cf",
      "finalize-memref-to-llvm",
      "convert-func-to-llvm",
      "reconcile-unrealized-casts",
    ),
  ],
  Models: [
    example("An attention block, in StableHLO", "attention", "inline", "stablehlo-aggressive-simplification"),
    example("A small CNN, in TOSA", "cnn", "tosa-infer-shapes", "canonicalize"),
  ],
  Schedules: [
    example("Tile a matmul", "tile", "transform-interpreter"),
    example("Fuse a bias and a ReLU", "layer", "transform-interpreter"),
    example(
      "Vectorize, down to LLVM IR",
      "vectorize",
      "transform-interpreter",
      "test-transform-dialect-erase-schedule",
      BUFFERIZE,
      "canonicalize",
      "convert-vector-to-scf{full-unroll}",
      "expand-strided-metadata",
      "lower-affine",
      "convert-scf-to-cf",
      "convert-vector-to-llvm",
      "convert-to-llvm",
      "reconcile-unrealized-casts",
    ),
  ],
  "Dialects and patterns": [
    example("Ops of unknown dialects", "foreign", "canonicalize"),
    example("A dialect of your own", "complex", "apply-patterns"),
    example("A rewrite that is undone", "undone", "apply-conversion{illegal=toy}"),
    example("A pattern that is wrong", "shift", "apply-patterns"),
    example(
      "Toy, from calls to linalg",
      "toy",
      "inline",
      "infer-shapes",
      "canonicalize",
      "lower-by-meaning",
      "canonicalize",
    ),
    example("Polynomials, down to loops", "poly", "canonicalize", "apply-conversion{illegal=poly}", "canonicalize"),
  ],
  "Types and attributes": [
    example("Replace a type", "replace", "replace-type{from=f64 to=f32}"),
    example("Distinct attributes", "distinct", "cse"),
    example("Memref elements", "elements", "finalize-memref-to-llvm{use-aligned-alloc}"),
  ],
};

export function exampleNamed(title: string): Example | undefined {
  const all = Object.values(EXAMPLES).flat();
  return all.find((example) => example.title === title);
}
