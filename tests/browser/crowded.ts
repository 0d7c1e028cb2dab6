// The fullest that the page gets: fifteen passes, a dialect, patterns, an offer and five errors.

import { exampleFile, fragment } from "./fixtures.ts";

const PASSES =
  `apply-patterns inline canonicalize{top-down=false} func.func(cse) sccp loop-invariant-code-motion symbol-dce
  lower-affine convert-scf-to-cf expand-strided-metadata finalize-memref-to-llvm convert-arith-to-llvm
  convert-cf-to-llvm convert-func-to-llvm reconcile-unrealized-casts`.split(/\s+/);

const sums = Array.from({ length: 16 }, (_, at) => `    %v${at + 1} = arith.addf %v${at}, %scale : f32\n`).join("");
const slips = Array.from({ length: 5 }, (_, at) => `  %y${at} = arith.add %x, %x : i32\n`).join("");

/** Only its second part is broken, so that every view has something to show. */
const SOURCE = `func.func @scale(%buffer: memref<64xf32>, %x: f32) {
  %two = arith.constant 2.0 : f32
  %three = arith.constant 3.0 : f32
  affine.for %i = 0 to 64 {
    %scale = arith.mulf %two, %three : f32
    %v0 = affine.load %buffer[%i] : memref<64xf32>
${sums}    affine.store %v16, %buffer[%i] : memref<64xf32>
  }
  return
}
// -----
func.func @broken(%x: i32) {
${slips}  return
}
`;

export const CROWDED = fragment(
  JSON.stringify({
    source: SOURCE,
    dialect: exampleFile("complex.irdl"),
    patterns: exampleFile("complex.pdll"),
    steps: PASSES.map((text) => ({ text, enabled: true })),
  }),
);
