// RUN: irlab-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @round_trip(
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<4xf32> to memref<4xf32, strided<[?], offset: ?>>
// CHECK-NEXT: return %cast : memref<4xf32, strided<[?], offset: ?>>
func.func @round_trip(%m: memref<4xf32>) -> memref<4xf32, strided<[?], offset: ?>> {
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %1 = bufferization.to_buffer %0 : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  return %1 : memref<4xf32, strided<[?], offset: ?>>
}

// CHECK-LABEL: func.func @unknown_layout(
// CHECK-NEXT: %alloc = memref.alloc() : memref<4xf32>
// CHECK-NEXT: memref.copy %arg0, %alloc : memref<4xf32, strided<[?], offset: ?>> to memref<4xf32>
// CHECK-NEXT: return %alloc : memref<4xf32>
func.func @unknown_layout(%m: memref<4xf32, strided<[?], offset: ?>>) -> memref<4xf32> {
  %0 = bufferization.to_tensor %m : memref<4xf32, strided<[?], offset: ?>> to tensor<4xf32>
  %1 = bufferization.to_buffer %0 : tensor<4xf32> to memref<4xf32>
  return %1 : memref<4xf32>
}

// CHECK-LABEL: func.func @needless_clone(
// CHECK-NEXT: return %arg0 : memref<4xf32>
func.func @needless_clone(%m: memref<4xf32>) -> memref<4xf32> {
  %0 = bufferization.clone %m : memref<4xf32> to memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  return %0 : memref<4xf32>
}

// CHECK-LABEL: func.func @conditions(
// CHECK-NEXT: %0 = arith.ori %arg2, %arg3 : i1
// CHECK-NEXT: bufferization.dealloc (%arg0 : memref<4xf32>) if (%0)
// CHECK-NEXT: return
func.func @conditions(%m: memref<4xf32>, %other: memref<4xf32>, %a: i1, %b: i1) {
  %never = arith.constant false
  bufferization.dealloc (%m, %other, %m : memref<4xf32>, memref<4xf32>, memref<4xf32>) if (%a, %never, %b)
  return
}
