// RUN: irlab-opt %s --fold-memref-alias-ops | FileCheck %s

// CHECK: #[[ROW:.*]] = affine_map<()[s0] -> (s0 * 2 + 1)>
// CHECK-LABEL: @strided(
// CHECK-NEXT: %[[I:.*]] = affine.apply #[[ROW]]()[%arg1]
// CHECK-NEXT: memref.load %arg0[%[[I]]]
func.func @strided(%m: memref<9xf32>, %i: index) -> f32 {
  %odd = memref.subview %m[1] [4] [2] : memref<9xf32> to memref<4xf32, strided<[2], offset: 1>>
  %x = memref.load %odd[%i] : memref<4xf32, strided<[2], offset: 1>>
  return %x : f32
}

// CHECK-LABEL: @collapsed(
// CHECK-NEXT: %[[AT:.*]]:2 = affine.delinearize_index %arg1 into (2, 3)
// CHECK-NEXT: memref.store %arg2, %arg0[%[[AT]]#0, %[[AT]]#1]
func.func @collapsed(%m: memref<2x3xf32>, %i: index, %x: f32) {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x3xf32> into memref<6xf32>
  memref.store %x, %flat[%i] : memref<6xf32>
  return
}

// From index 1 on, the vector lies in two rows of the source.
// CHECK-LABEL: @across_rows(
// CHECK: vector.load %collapse_shape
func.func @across_rows(%m: memref<2x4xf32>, %i: index) -> vector<4xf32> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %v = vector.load %flat[%i] : memref<8xf32>, vector<4xf32>
  return %v : vector<4xf32>
}
