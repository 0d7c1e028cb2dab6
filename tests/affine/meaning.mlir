// Where mlir-opt 22 changes what a program does.
// RUN: irlab-opt %s --keep-names --affine-loop-invariant-code-motion | FileCheck %s --check-prefix=HOIST
// RUN: irlab-opt %s --keep-names --affine-loop-tile=tile-size=2 | FileCheck %s --check-prefix=TILE
// RUN: irlab-opt %s --affine-loop-unroll=unroll-factor=2 --mlir-print-local-scope | FileCheck %s --check-prefix=UNROLL

// HOIST-LABEL: @may_not_run(
// HOIST-NEXT: %x = affine.load %a[3]
// HOIST-NEXT: affine.for
// HOIST-NEXT: arith.divsi
// HOIST-NEXT: affine.store
// With a negative %n, the loop for the rest must not start below zero.
// UNROLL-LABEL: @may_not_run(
// UNROLL: = max affine_map<()[s0] -> (0, (s0 floordiv 2) * 2)>()[%arg2] to %arg2
func.func @may_not_run(%a: memref<4xi32>, %b: memref<i32>, %n: index, %d: i32) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[3] : memref<4xi32>
    %q = arith.divsi %x, %d : i32
    affine.store %x, %b[] : memref<i32>
  }
  return
}

// UNROLL-LABEL: @swaps(
// UNROLL: %0:2 = affine.for %arg1 = 0 to 4 step 2 iter_args(%arg2 = %arg0, %arg3 = %arg0)
// UNROLL-NEXT: %2 = arith.addi %arg2, %arg3
// UNROLL-NEXT: %3 = arith.addi %arg3, %2
// UNROLL-NEXT: affine.yield %2, %3
// UNROLL: arith.addi %0#0, %0#1
func.func @swaps(%one: i32) -> i32 {
  %r:2 = affine.for %i = 0 to 5 iter_args(%a = %one, %b = %one) -> (i32, i32) {
    %sum = arith.addi %a, %b : i32
    affine.yield %b, %sum : i32, i32
  }
  return %r#1 : i32
}

// TILE-LABEL: @skewed(
// TILE-NEXT: affine.for %i = 1 to 8 {
func.func @skewed(%m: memref<8x8xi32>) {
  affine.for %i = 1 to 8 {
    affine.for %j = 0 to 7 {
      %x = affine.load %m[%i - 1, %j + 1] : memref<8x8xi32>
      affine.store %x, %m[%i, %j] : memref<8x8xi32>
    }
  }
  return
}

// TILE-LABEL: @prints(
// TILE-NEXT: affine.for %i = 0 to 4 {
func.func @prints() {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      vector.print %j : index
    }
  }
  return
}
