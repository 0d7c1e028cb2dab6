// RUN: irlab-opt %s --pass-pipeline='builtin.module(builtin.module(func.func(canonicalize)))' | FileCheck %s
// RUN: irlab-opt %s --canonicalize=disable-patterns=add_to_sum | FileCheck %s --check-prefix=OFF
// RUN: irlab-opt %s --strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s --check-prefix=BARE
// RUN: irlab-opt %s --canonicalize --cse --mlir-print-ir-after-change --mlir-pass-statistics --mlir-timing 2>&1 | FileCheck %s --check-prefix=LOG
// RUN: not irlab-opt %s --canonicalize=topdown=false 2>&1 | FileCheck %s --check-prefix=OPTION
// RUN: not irlab-opt %s --pass-pipeline='builtin.module(scf.for(cse))' 2>&1 | FileCheck %s --check-prefix=ANCHOR

// CHECK-LABEL: @outer
// CHECK: arith.addi %c1_i32, %c1_i32
// CHECK-LABEL: @inner
// CHECK-NEXT: %c2_i32 = arith.constant 2

// OFF-LABEL: @inner
// OFF-NEXT: %c1_i32 = arith.constant 1

// BARE-NOT: pipeline.mlir
// BARE: %arg0: i32 loc(unknown)
// BARE-NOT: pipeline.mlir

// LOG: // -----// IR Dump After Canonicalizer (canonicalize) //----- //
// LOG-NOT: IR Dump
// LOG: (S) 0 num-cse'd
// LOG: Canonicalizer

// OPTION: the pass `canonicalize` has no option `topdown`; did you mean `top-down`?
// ANCHOR: passes cannot run on `scf.for`, since it is not isolated from above
func.func @outer() -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.addi %one, %one : i32
  return %two : i32
}
module {
  func.func @inner(%x: i32) -> i32 {
    %one = arith.constant 1 : i32
    %0 = arith.addi %x, %one : i32
    %1 = arith.addi %0, %one : i32
    return %1 : i32
  }
}
