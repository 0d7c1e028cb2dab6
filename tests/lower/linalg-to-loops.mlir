// RUN: irlab-opt %s --convert-linalg-to-loops --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @dot(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = memref.dim %arg0, %c0 : memref<?xi8>
// CHECK-NEXT: scf.for %arg3 = %c0 to %dim step %c1 {
// CHECK-NEXT: %0 = memref.load %arg0[%arg3] : memref<?xi8>
// CHECK-NEXT: %1 = memref.load %arg1[%arg3] : memref<?xi8>
// CHECK-NEXT: %2 = memref.load %arg2[] : memref<i32>
// CHECK-NEXT: %3 = arith.extsi %0 : i8 to i32
// CHECK-NEXT: %4 = arith.extsi %1 : i8 to i32
// CHECK-NEXT: %5 = arith.muli %3, %4 : i32
// CHECK-NEXT: %6 = arith.addi %2, %5 : i32
// CHECK-NEXT: memref.store %6, %arg2[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @dot(%a: memref<?xi8>, %b: memref<?xi8>, %sum: memref<i32>) {
  linalg.dot ins(%a, %b : memref<?xi8>, memref<?xi8>) outs(%sum : memref<i32>)
  return
}
