// RUN: irlab-opt %s --mlir-print-local-scope | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @bridges(
// CHECK-NEXT: %0 = bufferization.to_tensor %arg0 restrict writable : memref<?xf32> to tensor<?xf32>
// CHECK-NEXT: %1 = bufferization.alloc_tensor(%arg1) {memory_space = 1 : i64} : tensor<?xf32>
// CHECK-NEXT: %2 = bufferization.alloc_tensor() copy(%0) : tensor<?xf32>
// CHECK-NEXT: %3 = bufferization.materialize_in_destination %2 in %1 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: bufferization.materialize_in_destination %3 in writable %arg0 : (tensor<?xf32>, memref<?xf32>) -> ()
// CHECK-NEXT: bufferization.dealloc_tensor %2 : tensor<?xf32>
// CHECK-NEXT: %4 = bufferization.to_buffer %3 read_only : tensor<?xf32> to memref<?xf32>
// CHECK-NEXT: return %4 : memref<?xf32>
func.func @bridges(%m: memref<?xf32>, %n: index) -> memref<?xf32> {
  %0 = bufferization.to_tensor %m restrict writable : memref<?xf32> to tensor<?xf32>
  %1 = bufferization.alloc_tensor(%n) {memory_space = 1} : tensor<?xf32>
  %2 = bufferization.alloc_tensor() copy(%0) : tensor<?xf32>
  %3 = bufferization.materialize_in_destination %2 in %1 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %3 in writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  bufferization.dealloc_tensor %2 : tensor<?xf32>
  %4 = bufferization.to_buffer %3 read_only : tensor<?xf32> to memref<?xf32>
  return %4 : memref<?xf32>
}

// CHECK-LABEL: func.func @ownership(
// CHECK-NEXT: %0 = bufferization.clone %arg0 : memref<2xf32> to memref<2xf32>
// CHECK-NEXT: %1 = bufferization.dealloc (%0 : memref<2xf32>) if (%arg1) retain (%arg0 : memref<2xf32>)
// CHECK-NEXT: return %1 : i1
func.func @ownership(%m: memref<2xf32>, %owns: i1) -> i1 {
  %0 = bufferization.clone %m : memref<2xf32> to memref<2xf32>
  %1 = bufferization.dealloc (%0 : memref<2xf32>) if (%owns) retain (%m : memref<2xf32>)
  return %1 : i1
}
