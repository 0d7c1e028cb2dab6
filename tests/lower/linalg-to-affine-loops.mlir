// RUN: irlab-opt %s --convert-linalg-to-affine-loops --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @convolution(
// CHECK-NEXT: affine.for %arg3 = 0 to 4 {
// CHECK-NEXT: affine.for %arg4 = 0 to 3 {
// CHECK-NEXT: %0 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%arg3, %arg4)
// CHECK-NEXT: %1 = affine.load %arg0[%0] : memref<6xf32>
// CHECK-NEXT: %2 = affine.load %arg1[%arg4] : memref<3xf32>
// CHECK-NEXT: %3 = affine.load %arg2[%arg3] : memref<4xf32>
// CHECK-NEXT: %4 = arith.mulf %1, %2 : f32
// CHECK-NEXT: %5 = arith.addf %3, %4 : f32
// CHECK-NEXT: affine.store %5, %arg2[%arg3] : memref<4xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @convolution(%in: memref<6xf32>, %weights: memref<3xf32>, %out: memref<4xf32>) {
  linalg.conv_1d ins(%in, %weights : memref<6xf32>, memref<3xf32>) outs(%out : memref<4xf32>)
  return
}
