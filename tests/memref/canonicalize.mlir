// RUN: irlab-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @sizes
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %alloc = memref.alloc(%arg0) : memref<?x1xf32>
// CHECK-NEXT: %cast = memref.cast %alloc : memref<?x1xf32> to memref<?x?xf32>
// CHECK-NEXT: return %arg0, %c1, %cast : index, index, memref<?x?xf32>
func.func @sizes(%n: index) -> (index, index, memref<?x?xf32>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %m = memref.alloc(%n, %one) : memref<?x?xf32>
  %rows = memref.dim %m, %zero : memref<?x?xf32>
  %columns = memref.dim %m, %one : memref<?x?xf32>
  return %rows, %columns, %m : index, index, memref<?x?xf32>
}

// CHECK-LABEL: @never_read
// CHECK-NEXT: return
func.func @never_read(%x: f32) {
  %m = memref.alloc() : memref<f32>
  memref.store %x, %m[] : memref<f32>
  memref.dealloc %m : memref<f32>
  return
}

// CHECK-LABEL: @static_slice
// CHECK-NEXT: %subview = memref.subview %arg0[2, 0] [1, 2] [1, 1] : memref<8x8xf32> to memref<2xf32, strided<[1], offset: 16>>
// CHECK-NEXT: %0 = memref.load %subview[%arg1] : memref<2xf32, strided<[1], offset: 16>>
// CHECK-NEXT: return %0 : f32
func.func @static_slice(%m: memref<8x8xf32>, %i: index) -> f32 {
  %two = arith.constant 2 : index
  %any = memref.cast %m : memref<8x8xf32> to memref<?x?xf32>
  %row = memref.subview %any[%two, 0] [1, %two] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[1], offset: ?>>
  %x = memref.load %row[%i] : memref<?xf32, strided<[1], offset: ?>>
  return %x : f32
}

// CHECK-LABEL: @reshapes
// CHECK-NEXT: %collapse_shape = memref.collapse_shape %arg0 {{\[\[}}0, 1], [2]] : memref<2x3x4xf32> into memref<6x4xf32>
// CHECK-NEXT: return %collapse_shape : memref<6x4xf32>
func.func @reshapes(%m: memref<2x3x4xf32>) -> memref<6x4xf32> {
  %flat = memref.collapse_shape %m [[0, 1, 2]] : memref<2x3x4xf32> into memref<24xf32>
  %rows = memref.expand_shape %flat [[0, 1]] output_shape [6, 4] : memref<24xf32> into memref<6x4xf32>
  return %rows : memref<6x4xf32>
}

// CHECK-LABEL: @views_of_casts
// CHECK-NEXT: %view = memref.view %arg0[%arg2][] : memref<16xi8> to memref<2xf32>
// CHECK-NEXT: %cast = memref.cast %arg1 : memref<*xi8> to memref<?xi8>
// CHECK-NEXT: %view_0 = memref.view %cast[%arg2][] : memref<?xi8> to memref<2xf32>
func.func @views_of_casts(%m: memref<16xi8>, %u: memref<*xi8>, %i: index) -> (memref<2xf32>, memref<2xf32>) {
  %a = memref.cast %m : memref<16xi8> to memref<?xi8>
  %0 = memref.view %a[%i][] : memref<?xi8> to memref<2xf32>
  %b = memref.cast %u : memref<*xi8> to memref<?xi8>
  %1 = memref.view %b[%i][] : memref<?xi8> to memref<2xf32>
  return %0, %1 : memref<2xf32>, memref<2xf32>
}
