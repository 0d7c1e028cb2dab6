// RUN: irlab-opt %s '--pass-pipeline=builtin.module(func.func(affine-loop-unroll{unroll-factor=2}))' --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @with_rest(
// CHECK-NEXT: %c8 = arith.constant 8 : index
// CHECK-NEXT: %0 = affine.for %arg2 = 0 to 8 step 4 iter_args(%arg3 = %arg1) -> (i32) {
// CHECK-NEXT: %3 = affine.load %arg0[%arg2] : memref<10xi32>
// CHECK-NEXT: %4 = arith.addi %arg3, %3 : i32
// CHECK-NEXT: %5 = affine.apply affine_map<(d0) -> (d0 + 2)>(%arg2)
// CHECK-NEXT: %6 = affine.load %arg0[%5] : memref<10xi32>
// CHECK-NEXT: %7 = arith.addi %4, %6 : i32
// CHECK-NEXT: affine.yield %7 : i32
// CHECK-NEXT: }
// CHECK-NEXT: %1 = affine.load %arg0[%c8] : memref<10xi32>
// CHECK-NEXT: %2 = arith.addi %0, %1 : i32
// CHECK-NEXT: return %2 : i32
func.func @with_rest(%m: memref<10xi32>, %x: i32) -> i32 {
  %0 = affine.for %i = 0 to 10 step 2 iter_args(%sum = %x) -> i32 {
    %y = affine.load %m[%i] : memref<10xi32>
    %next = arith.addi %sum, %y : i32
    affine.yield %next : i32
  }
  return %0 : i32
}

// CHECK-LABEL: func.func @to_size(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = memref.dim %arg0, %c0 : memref<?xi32>
// CHECK-NEXT: affine.for %arg2 = 0 to affine_map<()[s0] -> ((s0 floordiv 2) * 2)>()[%dim] step 2 {
// CHECK-NEXT: affine.store %arg1, %arg0[%arg2] : memref<?xi32>
// CHECK-NEXT: %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg2)
// CHECK-NEXT: affine.store %arg1, %arg0[%0] : memref<?xi32>
// CHECK-NEXT: }
// CHECK-NEXT: affine.for %arg2 = affine_map<()[s0] -> ((s0 floordiv 2) * 2)>()[%dim] to %dim {
// CHECK-NEXT: affine.store %arg1, %arg0[%arg2] : memref<?xi32>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @to_size(%m: memref<?xi32>, %x: i32) {
  %zero = arith.constant 0 : index
  %n = memref.dim %m, %zero : memref<?xi32>
  affine.for %i = 0 to %n {
    affine.store %x, %m[%i] : memref<?xi32>
  }
  return
}
