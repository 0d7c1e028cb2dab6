// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s

// CHECK: memref.global "private" constant @table : memref<2xi8> = dense<[1, 2]> {alignment = 16 : i64}
memref.global "private" constant @table : memref<2xi8> = dense<[1, 2]> {alignment = 16}

// CHECK: func.func @views(%arg0: memref<8x?xf32>, %arg1: memref<64xi8>, %arg2: index) {
// CHECK-NEXT: %subview = memref.subview %arg0[%arg2, 0] [1, %arg2] [1, 2] : memref<8x?xf32> to memref<?xf32, strided<[2], offset: ?>>
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [1], sizes: [%arg2], strides: [3] : memref<8x?xf32> to memref<?xf32, strided<[3], offset: 1>>
// CHECK-NEXT: %expand_shape = memref.expand_shape %arg0 {{\[\[}}0, 1], [2]] output_shape [2, 4, %arg2] : memref<8x?xf32> into memref<2x4x?xf32>
// CHECK-NEXT: %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<8x?xf32> to memref<?x8xf32, strided<[1, ?]>>
// CHECK-NEXT: %view = memref.view %arg1[%arg2][%arg2] : memref<64xi8> to memref<?xf32>
// CHECK-NEXT: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<8x?xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT: return
func.func @views(%m: memref<8x?xf32>, %bytes: memref<64xi8>, %i: index) {
  %0 = memref.subview %m[%i, 0] [1, %i] [1, 2] : memref<8x?xf32> to memref<?xf32, strided<[2], offset: ?>>
  %1 = memref.reinterpret_cast %m to offset: [1], sizes: [%i], strides: [3] : memref<8x?xf32> to memref<?xf32, strided<[3], offset: 1>>
  %2 = memref.expand_shape %m [[0, 1], [2]] output_shape [2, 4, %i] : memref<8x?xf32> into memref<2x4x?xf32>
  %3 = memref.transpose %m (a, b) -> (b, a) : memref<8x?xf32> to memref<?x8xf32, strided<[1, ?]>>
  %4 = memref.view %bytes[%i][%i] : memref<64xi8> to memref<?xf32>
  %5:6 = memref.extract_strided_metadata %m : memref<8x?xf32> -> memref<f32>, index, index, index, index, index
  return
}

// CHECK: func.func @accesses(%arg0: index, %arg1: f32, %arg2: memref<i32>) {
// CHECK-NEXT: %alloca = memref.alloca(%arg0) {alignment = 8 : i64} : memref<?xf32>
// CHECK-NEXT: memref.store %arg1, %alloca[%arg0] {nontemporal = true} : memref<?xf32>
// CHECK-NEXT: memref.prefetch %alloca[%arg0], write, locality<2>, data : memref<?xf32>
// CHECK-NEXT: %0 = memref.atomic_rmw addf %arg1, %alloca[%arg0] : (f32, memref<?xf32>) -> f32
// CHECK-NEXT: memref.dma_start %alloca[%arg0], %alloca[%arg0], %arg0, %arg2[], %arg0, %arg0 : memref<?xf32>, memref<?xf32>, memref<i32>
// CHECK-NEXT: memref.dma_wait %arg2[], %arg0 : memref<i32>
// CHECK-NEXT: return
func.func @accesses(%i: index, %x: f32, %tag: memref<i32>) {
  %m = memref.alloca(%i) {alignment = 8} : memref<?xf32>
  memref.store %x, %m[%i] {nontemporal = true} : memref<?xf32>
  memref.prefetch %m[%i], write, locality<2>, data : memref<?xf32>
  %0 = memref.atomic_rmw addf %x, %m[%i] : (f32, memref<?xf32>) -> f32
  memref.dma_start %m[%i], %m[%i], %i, %tag[], %i, %i : memref<?xf32>, memref<?xf32>, memref<i32>
  memref.dma_wait %tag[], %i : memref<i32>
  return
}
