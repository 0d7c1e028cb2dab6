// RUN: irlab-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @compose(
// CHECK-NEXT: affine.for %arg2 = 0 to 32 step 8 {
// CHECK-NEXT: affine.for %arg3 = 0 to 8 {
// CHECK-NEXT: affine.store %arg1, %arg0[%arg3 * 2 + 6] : memref<64xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @compose(%m: memref<64xf32>, %x: f32) {
  %three = arith.constant 3 : index
  affine.for %i = 0 to 32 step 8 {
    affine.for %j = 0 to 8 {
      %k = affine.apply affine_map<(i, j)[s] -> ((i + j) mod 8 + s)>(%i, %j)[%three]
      affine.store %x, %m[%k * 2] : memref<64xf32>
    }
  }
  return
}

// CHECK-LABEL: func.func @extremes(
// CHECK-NEXT: %c-4 = arith.constant -4 : index
// CHECK-NEXT: %0 = affine.min affine_map<()[s0, s1] -> (10, s1, s0 + 1)>()[%arg1, %arg0]
// CHECK-NEXT: return %0, %c-4 : index, index
func.func @extremes(%a: index, %b: index) -> (index, index) {
  %seven = arith.constant -7 : index
  %0 = affine.min affine_map<()[a] -> (a, 10, a)>()[%a]
  %1 = affine.min affine_map<()[x, b] -> (b + 1, x)>()[%0, %b]
  %2 = affine.max affine_map<(i) -> (i floordiv 2, i ceildiv 2 - 9, i mod 2 - 9)>(%seven)
  return %1, %2 : index, index
}

// CHECK-LABEL: func.func @never_runs(
// CHECK-NEXT: return %arg0 : i32
func.func @never_runs(%x: i32, %y: i32) -> i32 {
  %0 = affine.for %i = 5 to 5 iter_args(%s = %x) -> i32 {
    affine.yield %y : i32
  }
  return %0 : i32
}

// CHECK-LABEL: func.func @digits(
// CHECK-NEXT: %0:2 = affine.delinearize_index %arg1 into (3, 4) : index, index
// CHECK-NEXT: return %arg0, %0#0, %0#1 : index, index, index
func.func @digits(%a: index, %b: index) -> (index, index, index) {
  %0 = affine.linearize_index disjoint [%a, %b] by (5, 12) : index
  %1:3 = affine.delinearize_index %0 into (5, 3, 4) : index, index, index
  return %1#0, %1#1, %1#2 : index, index, index
}

// Only a bound that repeats the one before it goes.
// CHECK-LABEL: func.func @repeated_bounds(
// CHECK-NEXT: to min affine_map<()[s0, s1] -> (s0, s1, s0)>()[%arg0, %arg1]
func.func @repeated_bounds(%a: index, %b: index, %m: memref<?xindex>) {
  affine.for %i = 0 to min affine_map<()[s0, s1] -> (s0, s1, s1, s0)>()[%a, %b] {
    affine.store %a, %m[%i] : memref<?xindex>
  }
  return
}

// CHECK-LABEL: func.func @unknown_outer_size(
// CHECK-NEXT: %c5 = arith.constant 5 : index
// CHECK-NEXT: %0:2 = affine.delinearize_index %c5 into (%arg0, 4) : index, index
// CHECK-NEXT: %1 = affine.linearize_index [%c5, %c5] by (%arg0, 8) : index
func.func @unknown_outer_size(%n: index) -> (index, index, index) {
  %five = arith.constant 5 : index
  %0:2 = affine.delinearize_index %five into (%n, 4) : index, index
  %1 = affine.linearize_index [%five, %five] by (%n, 8) : index
  return %0#0, %0#1, %1 : index, index, index
}
