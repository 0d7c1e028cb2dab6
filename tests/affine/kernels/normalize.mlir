// RUN: irlab-opt %S/input.mlir --affine-loop-normalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @scale(
// CHECK-NEXT: affine.for %arg2 = 0 to 13 {
// CHECK-NEXT: %0 = affine.apply affine_map<(d0) -> (d0 + 2)>(%arg2)
// CHECK-NEXT: %1 = arith.mulf %arg1, %arg1 : f32
// CHECK-NEXT: affine.store %1, %arg0[%0] : memref<16xf32>
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @reverse(
// CHECK-NEXT: affine.for %arg2 = 0 to 8 {
// CHECK-NEXT: %0 = affine.apply affine_map<(d0) -> (d0 * 2)>(%arg2)
// CHECK-NEXT: %cst = arith.constant 2.000000e+00 : f32
// CHECK-NEXT: %1 = affine.load %arg0[-%0 + 15] : memref<16xf32>
// CHECK-NEXT: %2 = arith.divf %1, %cst : f32
// CHECK-NEXT: affine.store %2, %arg1[%0] : memref<16xf32>
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @transpose(
// CHECK-NEXT: affine.for %arg2 = 0 to 7 {
// CHECK-NEXT: %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg2)
// CHECK-NEXT: affine.for %arg3 = 0 to 8 {
// CHECK-NEXT: %1 = affine.apply affine_map<(d0) -> (d0 - 1)>(%0)
// CHECK-NEXT: %2 = affine.load %arg0[%1, %arg3] : memref<8x8xi32>
// CHECK-NEXT: affine.store %2, %arg1[%arg3, %0] : memref<8x8xi32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @outer(
// CHECK-NEXT: affine.for %arg3 = 0 to 3 {
// CHECK-NEXT: %0 = affine.apply affine_map<(d0) -> (d0 * 3)>(%arg3)
// CHECK-NEXT: affine.for %arg4 = 0 to 8 {
// CHECK-NEXT: %1 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg4)
// CHECK-NEXT: %2 = affine.load %arg0[%0] : memref<9xf32>
// CHECK-NEXT: %3 = affine.load %arg1[%1] : memref<9xf32>
// CHECK-NEXT: %4 = arith.mulf %2, %3 : f32
// CHECK-NEXT: affine.store %4, %arg2[%0, %1] : memref<9x9xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @sum(
// CHECK-NEXT: %0 = affine.for %arg2 = 0 to 8 iter_args(%arg3 = %arg1) -> (i32) {
// CHECK-NEXT: %1 = affine.apply affine_map<(d0) -> (d0 + 4)>(%arg2)
// CHECK-NEXT: %2 = affine.load %arg0[%1] : memref<12xi32>
// CHECK-NEXT: %3 = arith.addi %arg3, %2 : i32
// CHECK-NEXT: affine.yield %3 : i32
// CHECK-NEXT: }
// CHECK-NEXT: affine.for %arg2 = 0 to 4 {
// CHECK-NEXT: %1 = arith.shrsi %0, %arg1 : i32
// CHECK-NEXT: affine.store %1, %arg0[%arg2] : memref<12xi32>
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : i32

// CHECK-LABEL: func.func @unknown_size(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = memref.dim %arg0, %c0 : memref<?xindex>
// CHECK-NEXT: affine.for %arg1 = 0 to affine_map<()[s0] -> (s0 ceildiv 4)>()[%dim] {
// CHECK-NEXT: %0 = affine.apply affine_map<(d0) -> (d0 * 4)>(%arg1)
// CHECK-NEXT: %1 = arith.addi %dim, %dim : index
// CHECK-NEXT: affine.store %1, %arg0[%0] : memref<?xindex>
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @guarded(
// CHECK-NEXT: affine.for %arg1 = 0 to 12 {
// CHECK-NEXT: %0 = affine.apply affine_map<(d0) -> (d0 - 2)>(%arg1)
// CHECK-NEXT: %cst = arith.constant 1.000000e+00 : f32
// CHECK-NEXT: affine.if affine_set<(d0) : (d0 >= 0)>(%0) {
// CHECK-NEXT: affine.store %cst, %arg0[%0] : memref<10xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @recurrence(
// CHECK-NEXT: affine.for %arg1 = 0 to 5 {
// CHECK-NEXT: %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg1)
// CHECK-NEXT: affine.for %arg2 = 0 to 6 {
// CHECK-NEXT: %c3_i32 = arith.constant 3 : i32
// CHECK-NEXT: %1 = affine.load %arg0[%0 - 1, %arg2] : memref<6x6xi32>
// CHECK-NEXT: %2 = arith.muli %1, %c3_i32 : i32
// CHECK-NEXT: affine.store %2, %arg0[%0, %arg2] : memref<6x6xi32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @interleave(
// CHECK-NEXT: affine.for %arg2 = 0 to 9 {
// CHECK-NEXT: %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg2)
// CHECK-NEXT: %1 = affine.load %arg1[] : memref<i8>
// CHECK-NEXT: %2 = affine.load %arg0[%0 * 2 + 1] : memref<20xi8>
// CHECK-NEXT: %3 = arith.xori %2, %1 : i8
// CHECK-NEXT: affine.store %3, %arg0[%0 * 2] : memref<20xi8>
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @cube(
// CHECK-NEXT: affine.for %arg1 = 0 to 4 {
// CHECK-NEXT: affine.for %arg2 = 0 to 2 {
// CHECK-NEXT: %0 = affine.apply affine_map<(d0) -> (d0 * 2)>(%arg2)
// CHECK-NEXT: affine.for %arg3 = 0 to 4 {
// CHECK-NEXT: %1 = affine.apply affine_map<(d0) -> (d0 + 2)>(%arg3)
// CHECK-NEXT: %2 = arith.muli %arg1, %0 : index
// CHECK-NEXT: affine.store %2, %arg0[%arg1, %0, %1] : memref<4x4x6xindex>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
