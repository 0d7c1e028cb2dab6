// RUN: irlab-opt %s --affine-loop-invariant-code-motion --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @scale(
// CHECK-NEXT: affine.store %arg3, %arg2[] : memref<f32>
// CHECK-NEXT: affine.for %arg4 = 0 to 4 {
// CHECK-NEXT: %0 = affine.load %arg0[%arg4] : memref<4xf32>
// CHECK-NEXT: %1 = arith.addf %0, %0 : f32
// CHECK-NEXT: affine.for %arg5 = 0 to 8 {
// CHECK-NEXT: %2 = affine.load %arg1[%arg4, 0] : memref<4x8xf32>
// CHECK-NEXT: %3 = arith.mulf %2, %1 : f32
// CHECK-NEXT: affine.store %3, %arg1[%arg4, %arg5] : memref<4x8xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @scale(%factors: memref<4xf32>, %m: memref<4x8xf32>, %flag: memref<f32>, %x: f32) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 8 {
      %factor = affine.load %factors[%i] : memref<4xf32>
      %twice = arith.addf %factor, %factor : f32
      %first = affine.load %m[%i, 0] : memref<4x8xf32>
      %y = arith.mulf %first, %twice : f32
      affine.store %y, %m[%i, %j] : memref<4x8xf32>
      affine.store %x, %flag[] : memref<f32>
    }
  }
  return
}
