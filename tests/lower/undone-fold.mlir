// RUN: irlab-opt %s --finalize-memref-to-llvm | FileCheck %s

// The size would fold to an `arith.constant`, which this pass cannot lower. So the fold in place that
// led there is undone too, and the size is read from the cast's descriptor.
// CHECK: llvm.extractvalue %0[3, 0]
// CHECK-NOT: llvm.mlir.constant
func.func @size(%m: memref<6x2xf32>) -> index {
  %any = memref.cast %m : memref<6x2xf32> to memref<?x?xf32>
  %zero = arith.constant 0 : index
  %size = memref.dim %any, %zero : memref<?x?xf32>
  return %size : index
}
