// RUN: irlab-opt %S/input.mlir --affine-loop-unroll=unroll-factor=2 --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @scale(
// CHECK-NEXT: %c14 = arith.constant 14 : index
// CHECK-NEXT: affine.for %arg2 = 2 to 14 step 2 {
// CHECK-NEXT: %1 = arith.mulf %arg1, %arg1 : f32
// CHECK-NEXT: affine.store %1, %arg0[%arg2] : memref<16xf32>
// CHECK-NEXT: %2 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg2)
// CHECK-NEXT: %3 = arith.mulf %arg1, %arg1 : f32
// CHECK-NEXT: affine.store %3, %arg0[%2] : memref<16xf32>
// CHECK-NEXT: }
// CHECK-NEXT: %0 = arith.mulf %arg1, %arg1 : f32
// CHECK-NEXT: affine.store %0, %arg0[%c14] : memref<16xf32>
// CHECK-NEXT: return

// CHECK-LABEL: func.func @reverse(
// CHECK-NEXT: affine.for %arg2 = 0 to 16 step 4 {
// CHECK-NEXT: %cst = arith.constant 2.000000e+00 : f32
// CHECK-NEXT: %0 = affine.load %arg0[-%arg2 + 15] : memref<16xf32>
// CHECK-NEXT: %1 = arith.divf %0, %cst : f32
// CHECK-NEXT: affine.store %1, %arg1[%arg2] : memref<16xf32>
// CHECK-NEXT: %2 = affine.apply affine_map<(d0) -> (d0 + 2)>(%arg2)
// CHECK-NEXT: %cst_0 = arith.constant 2.000000e+00 : f32
// CHECK-NEXT: %3 = affine.load %arg0[-%2 + 15] : memref<16xf32>
// CHECK-NEXT: %4 = arith.divf %3, %cst_0 : f32
// CHECK-NEXT: affine.store %4, %arg1[%2] : memref<16xf32>
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @transpose(
// CHECK-NEXT: affine.for %arg2 = 1 to 8 {
// CHECK-NEXT: affine.for %arg3 = 0 to 8 step 2 {
// CHECK-NEXT: %0 = affine.apply affine_map<(d0) -> (d0 - 1)>(%arg2)
// CHECK-NEXT: %1 = affine.load %arg0[%0, %arg3] : memref<8x8xi32>
// CHECK-NEXT: affine.store %1, %arg1[%arg3, %arg2] : memref<8x8xi32>
// CHECK-NEXT: %2 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg3)
// CHECK-NEXT: %3 = affine.apply affine_map<(d0) -> (d0 - 1)>(%arg2)
// CHECK-NEXT: %4 = affine.load %arg0[%3, %2] : memref<8x8xi32>
// CHECK-NEXT: affine.store %4, %arg1[%2, %arg2] : memref<8x8xi32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @outer(
// CHECK-NEXT: affine.for %arg3 = 0 to 9 step 3 {
// CHECK-NEXT: affine.for %arg4 = 1 to 9 step 2 {
// CHECK-NEXT: %0 = affine.load %arg0[%arg3] : memref<9xf32>
// CHECK-NEXT: %1 = affine.load %arg1[%arg4] : memref<9xf32>
// CHECK-NEXT: %2 = arith.mulf %0, %1 : f32
// CHECK-NEXT: affine.store %2, %arg2[%arg3, %arg4] : memref<9x9xf32>
// CHECK-NEXT: %3 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg4)
// CHECK-NEXT: %4 = affine.load %arg0[%arg3] : memref<9xf32>
// CHECK-NEXT: %5 = affine.load %arg1[%3] : memref<9xf32>
// CHECK-NEXT: %6 = arith.mulf %4, %5 : f32
// CHECK-NEXT: affine.store %6, %arg2[%arg3, %3] : memref<9x9xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @sum(
// CHECK-NEXT: %0 = affine.for %arg2 = 4 to 12 step 2 iter_args(%arg3 = %arg1) -> (i32) {
// CHECK-NEXT: %1 = affine.load %arg0[%arg2] : memref<12xi32>
// CHECK-NEXT: %2 = arith.addi %arg3, %1 : i32
// CHECK-NEXT: %3 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg2)
// CHECK-NEXT: %4 = affine.load %arg0[%3] : memref<12xi32>
// CHECK-NEXT: %5 = arith.addi %2, %4 : i32
// CHECK-NEXT: affine.yield %5 : i32
// CHECK-NEXT: }
// CHECK-NEXT: affine.for %arg2 = 0 to 4 step 2 {
// CHECK-NEXT: %1 = arith.shrsi %0, %arg1 : i32
// CHECK-NEXT: affine.store %1, %arg0[%arg2] : memref<12xi32>
// CHECK-NEXT: %2 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg2)
// CHECK-NEXT: %3 = arith.shrsi %0, %arg1 : i32
// CHECK-NEXT: affine.store %3, %arg0[%2] : memref<12xi32>
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : i32

// CHECK-LABEL: func.func @unknown_size(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = memref.dim %arg0, %c0 : memref<?xindex>
// CHECK-NEXT: affine.for %arg1 = 0 to affine_map<()[s0] -> (((s0 ceildiv 4) floordiv 2) * 8)>()[%dim] step 8 {
// CHECK-NEXT: %0 = arith.addi %dim, %dim : index
// CHECK-NEXT: affine.store %0, %arg0[%arg1] : memref<?xindex>
// CHECK-NEXT: %1 = affine.apply affine_map<(d0) -> (d0 + 4)>(%arg1)
// CHECK-NEXT: %2 = arith.addi %dim, %dim : index
// CHECK-NEXT: affine.store %2, %arg0[%1] : memref<?xindex>
// CHECK-NEXT: }
// CHECK-NEXT: affine.for %arg1 = affine_map<()[s0] -> (((s0 ceildiv 4) floordiv 2) * 8)>()[%dim] to %dim step 4 {
// CHECK-NEXT: %0 = arith.addi %dim, %dim : index
// CHECK-NEXT: affine.store %0, %arg0[%arg1] : memref<?xindex>
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @guarded(
// CHECK-NEXT: affine.for %arg1 = -2 to 10 step 2 {
// CHECK-NEXT: %cst = arith.constant 1.000000e+00 : f32
// CHECK-NEXT: affine.if affine_set<(d0) : (d0 >= 0)>(%arg1) {
// CHECK-NEXT: affine.store %cst, %arg0[%arg1] : memref<10xf32>
// CHECK-NEXT: }
// CHECK-NEXT: %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg1)
// CHECK-NEXT: %cst_0 = arith.constant 1.000000e+00 : f32
// CHECK-NEXT: affine.if affine_set<(d0) : (d0 >= 0)>(%0) {
// CHECK-NEXT: affine.store %cst_0, %arg0[%0] : memref<10xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @recurrence(
// CHECK-NEXT: affine.for %arg1 = 1 to 6 {
// CHECK-NEXT: affine.for %arg2 = 0 to 6 step 2 {
// CHECK-NEXT: %c3_i32 = arith.constant 3 : i32
// CHECK-NEXT: %0 = affine.load %arg0[%arg1 - 1, %arg2] : memref<6x6xi32>
// CHECK-NEXT: %1 = arith.muli %0, %c3_i32 : i32
// CHECK-NEXT: affine.store %1, %arg0[%arg1, %arg2] : memref<6x6xi32>
// CHECK-NEXT: %2 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg2)
// CHECK-NEXT: %c3_i32_0 = arith.constant 3 : i32
// CHECK-NEXT: %3 = affine.load %arg0[%arg1 - 1, %2] : memref<6x6xi32>
// CHECK-NEXT: %4 = arith.muli %3, %c3_i32_0 : i32
// CHECK-NEXT: affine.store %4, %arg0[%arg1, %2] : memref<6x6xi32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return

// CHECK-LABEL: func.func @interleave(
// CHECK-NEXT: %c9 = arith.constant 9 : index
// CHECK-NEXT: affine.for %arg2 = 1 to 9 step 2 {
// CHECK-NEXT: %3 = affine.load %arg1[] : memref<i8>
// CHECK-NEXT: %4 = affine.load %arg0[%arg2 * 2 + 1] : memref<20xi8>
// CHECK-NEXT: %5 = arith.xori %4, %3 : i8
// CHECK-NEXT: affine.store %5, %arg0[%arg2 * 2] : memref<20xi8>
// CHECK-NEXT: %6 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg2)
// CHECK-NEXT: %7 = affine.load %arg1[] : memref<i8>
// CHECK-NEXT: %8 = affine.load %arg0[%6 * 2 + 1] : memref<20xi8>
// CHECK-NEXT: %9 = arith.xori %8, %7 : i8
// CHECK-NEXT: affine.store %9, %arg0[%6 * 2] : memref<20xi8>
// CHECK-NEXT: }
// CHECK-NEXT: %0 = affine.load %arg1[] : memref<i8>
// CHECK-NEXT: %1 = affine.load %arg0[%c9 * 2 + 1] : memref<20xi8>
// CHECK-NEXT: %2 = arith.xori %1, %0 : i8
// CHECK-NEXT: affine.store %2, %arg0[%c9 * 2] : memref<20xi8>
// CHECK-NEXT: return

// CHECK-LABEL: func.func @cube(
// CHECK-NEXT: affine.for %arg1 = 0 to 4 {
// CHECK-NEXT: affine.for %arg2 = 0 to 4 step 2 {
// CHECK-NEXT: affine.for %arg3 = 2 to 6 step 2 {
// CHECK-NEXT: %0 = arith.muli %arg1, %arg2 : index
// CHECK-NEXT: affine.store %0, %arg0[%arg1, %arg2, %arg3] : memref<4x4x6xindex>
// CHECK-NEXT: %1 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg3)
// CHECK-NEXT: %2 = arith.muli %arg1, %arg2 : index
// CHECK-NEXT: affine.store %2, %arg0[%arg1, %arg2, %1] : memref<4x4x6xindex>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
