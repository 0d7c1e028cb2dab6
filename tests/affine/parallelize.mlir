// RUN: irlab-opt %s --affine-parallelize=parallel-reductions --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @rows(
// CHECK-NEXT: affine.parallel (%arg1) = (0) to (8) {
// CHECK-NEXT: affine.for %arg2 = 1 to 8 {
// CHECK-NEXT: %0 = affine.load %arg0[%arg1, %arg2 - 1] : memref<8x8xf32>
// CHECK-NEXT: affine.store %0, %arg0[%arg1, %arg2] : memref<8x8xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @rows(%m: memref<8x8xf32>) {
  affine.for %i = 0 to 8 {
    affine.for %j = 1 to 8 {
      %x = affine.load %m[%i, %j - 1] : memref<8x8xf32>
      affine.store %x, %m[%i, %j] : memref<8x8xf32>
    }
  }
  return
}

// The odd elements are read, and the even ones written.
// CHECK-LABEL: func.func @interleaved(
// CHECK-NEXT: affine.parallel (%arg1) = (0) to (14) step (2) {
// CHECK-NEXT: %0 = affine.load %arg0[%arg1 + 3] : memref<17xf32>
// CHECK-NEXT: affine.store %0, %arg0[%arg1] : memref<17xf32>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @interleaved(%m: memref<17xf32>) {
  affine.for %i = 0 to 14 step 2 {
    %x = affine.load %m[%i + 3] : memref<17xf32>
    affine.store %x, %m[%i] : memref<17xf32>
  }
  return
}

// CHECK-LABEL: func.func @sum(
// CHECK-NEXT: %0 = affine.parallel (%arg2) = (0) to (8) reduce ("addf") -> (f32) {
// CHECK-NEXT: %2 = affine.load %arg0[%arg2] : memref<8xf32>
// CHECK-NEXT: affine.yield %2 : f32
// CHECK-NEXT: }
// CHECK-NEXT: %1 = arith.addf %arg1, %0 : f32
// CHECK-NEXT: return %1 : f32
func.func @sum(%m: memref<8xf32>, %x: f32) -> f32 {
  %0 = affine.for %i = 0 to 8 iter_args(%sum = %x) -> f32 {
    %y = affine.load %m[%i] : memref<8xf32>
    %next = arith.addf %y, %sum : f32
    affine.yield %next : f32
  }
  return %0 : f32
}
