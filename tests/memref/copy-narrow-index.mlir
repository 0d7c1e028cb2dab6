// RUN: irlab-opt %s --finalize-memref-to-llvm=index-bitwidth=32 | FileCheck %s

// The runtime's `memrefCopy` would read these descriptors as 64-bit ones.
// CHECK-NOT: @memrefCopy
// CHECK: memref.copy
func.func @gaps(%from: memref<4xf32, strided<[2]>>, %to: memref<4xf32>) {
  memref.copy %from, %to : memref<4xf32, strided<[2]>> to memref<4xf32>
  return
}
