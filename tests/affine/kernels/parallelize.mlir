// RUN: irlab-opt %S/input.mlir --affine-parallelize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @scale(
// CHECK-NEXT: affine.parallel (%arg2) = (2) to (15) {
// CHECK-NEXT: %0 = arith.mulf %arg1, %arg1 : f32
// CHECK-NEXT: affine.store %0, %arg0[%arg2] : memref<16xf32>
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @reverse(
// CHECK-NEXT: affine.parallel (%arg2) = (0) to (16) step (2) {
// CHECK-NEXT: %cst = arith.constant 2.000000e+00 : f32
// CHECK-NEXT: %0 = affine.load %arg0[-%arg2 + 15] : memref<16xf32>
// CHECK-NEXT: %1 = arith.divf %0, %cst : f32
// CHECK-NEXT: affine.store %1, %arg1[%arg2] : memref<16xf32>
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @transpose(
// CHECK-NEXT: affine.parallel (%arg2) = (1) to (8) {
// CHECK-NEXT: affine.parallel (%arg3) = (0) to (8) {
// CHECK-NEXT: %0 = affine.apply affine_map<(d0) -> (d0 - 1)>(%arg2)
// CHECK-NEXT: %1 = affine.load %arg0[%0, %arg3] : memref<8x8xi32>
// CHECK-NEXT: affine.store %1, %arg1[%arg3, %arg2] : memref<8x8xi32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @outer(
// CHECK-NEXT: affine.parallel (%arg3) = (0) to (9) step (3) {
// CHECK-NEXT: affine.parallel (%arg4) = (1) to (9) {
// CHECK-NEXT: %0 = affine.load %arg0[%arg3] : memref<9xf32>
// CHECK-NEXT: %1 = affine.load %arg1[%arg4] : memref<9xf32>
// CHECK-NEXT: %2 = arith.mulf %0, %1 : f32
// CHECK-NEXT: affine.store %2, %arg2[%arg3, %arg4] : memref<9x9xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @sum(
// CHECK-NEXT: %0 = affine.for %arg2 = 4 to 12 iter_args(%arg3 = %arg1) -> (i32) {
// CHECK-NEXT: %1 = affine.load %arg0[%arg2] : memref<12xi32>
// CHECK-NEXT: %2 = arith.addi %arg3, %1 : i32
// CHECK-NEXT: affine.yield %2 : i32
// CHECK-NEXT: }
// CHECK-NEXT: affine.parallel (%arg2) = (0) to (4) {
// CHECK-NEXT: %1 = arith.shrsi %0, %arg1 : i32
// CHECK-NEXT: affine.store %1, %arg0[%arg2] : memref<12xi32>
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : i32

// CHECK-LABEL: func.func @unknown_size(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = memref.dim %arg0, %c0 : memref<?xindex>
// CHECK-NEXT: affine.parallel (%arg1) = (0) to (symbol(%dim)) step (4) {
// CHECK-NEXT: %0 = arith.addi %dim, %dim : index
// CHECK-NEXT: affine.store %0, %arg0[%arg1] : memref<?xindex>
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @guarded(
// CHECK-NEXT: affine.parallel (%arg1) = (-2) to (10) {
// CHECK-NEXT: %cst = arith.constant 1.000000e+00 : f32
// CHECK-NEXT: affine.if affine_set<(d0) : (d0 >= 0)>(%arg1) {
// CHECK-NEXT: affine.store %cst, %arg0[%arg1] : memref<10xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @recurrence(
// CHECK-NEXT: affine.for %arg1 = 1 to 6 {
// CHECK-NEXT: affine.parallel (%arg2) = (0) to (6) {
// CHECK-NEXT: %c3_i32 = arith.constant 3 : i32
// CHECK-NEXT: %0 = affine.load %arg0[%arg1 - 1, %arg2] : memref<6x6xi32>
// CHECK-NEXT: %1 = arith.muli %0, %c3_i32 : i32
// CHECK-NEXT: affine.store %1, %arg0[%arg1, %arg2] : memref<6x6xi32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @interleave(
// CHECK-NEXT: affine.parallel (%arg2) = (1) to (10) {
// CHECK-NEXT: %0 = affine.load %arg1[] : memref<i8>
// CHECK-NEXT: %1 = affine.load %arg0[%arg2 * 2 + 1] : memref<20xi8>
// CHECK-NEXT: %2 = arith.xori %1, %0 : i8
// CHECK-NEXT: affine.store %2, %arg0[%arg2 * 2] : memref<20xi8>
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @cube(
// CHECK-NEXT: affine.parallel (%arg1) = (0) to (4) {
// CHECK-NEXT: affine.parallel (%arg2) = (0) to (4) step (2) {
// CHECK-NEXT: affine.parallel (%arg3) = (2) to (6) {
// CHECK-NEXT: %0 = arith.muli %arg1, %arg2 : index
// CHECK-NEXT: affine.store %0, %arg0[%arg1, %arg2, %arg3] : memref<4x4x6xindex>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
