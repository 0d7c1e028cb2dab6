// RUN: irlab-opt %s --expand-strided-metadata --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @row(
// CHECK-NEXT: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<4x8xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0] -> (s0 * 8 + 1)>()[%arg1]
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %base_buffer to offset: [%0], sizes: [4], strides: [2] : memref<f32> to memref<4xf32, strided<[2], offset: ?>>
// CHECK-NEXT: return %reinterpret_cast : memref<4xf32, strided<[2], offset: ?>>
func.func @row(%m: memref<4x8xf32>, %i: index) -> memref<4xf32, strided<[2], offset: ?>> {
  %0 = memref.subview %m[%i, 1] [1, 4] [1, 2] : memref<4x8xf32> to memref<4xf32, strided<[2], offset: ?>>
  return %0 : memref<4xf32, strided<[2], offset: ?>>
}
