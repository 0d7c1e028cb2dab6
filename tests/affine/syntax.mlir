// RUN: irlab-opt %s --mlir-print-local-scope | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @loops(
// CHECK-NEXT: %0 = affine.for %arg2 = max affine_map<()[s0] -> (0, s0 - 8)>()[%arg0] to %arg0 step 3 iter_args(%arg3 = %arg1) -> (f32) {
// CHECK-NEXT: %2 = affine.if affine_set<(d0)[s0] : (-d0 + s0 - 2 >= 0, d0 mod 2 == 0)>(%arg2)[%arg0] -> f32 {
// CHECK-NEXT: affine.yield %arg1 : f32
// CHECK-NEXT: } else {
// CHECK-NEXT: affine.yield %arg3 : f32
// CHECK-NEXT: }
// CHECK-NEXT: affine.yield %2 : f32
// CHECK-NEXT: }
// CHECK-NEXT: %1 = affine.parallel (%arg2, %arg3) = (0, max(1, %arg0)) to (min(%arg0, 7), 9) step (1, 2) reduce ("mulf") -> (f32) {
// CHECK-NEXT: affine.yield %0 : f32
// CHECK-NEXT: }
// CHECK-NEXT: return %1 : f32
func.func @loops(%n: index, %x: f32) -> f32 {
  %sum = affine.for %i = max affine_map<()[s0] -> (0, s0 - 8)>()[%n] to %n step 3 iter_args(%s = %x) -> f32 {
    %next = affine.if affine_set<(d0)[s0] : (s0 - d0 - 2 >= 0, d0 mod 2 == 0)>(%i)[%n] -> f32 {
      affine.yield %x : f32
    } else {
      affine.yield %s : f32
    }
    affine.yield %next : f32
  }
  %all = affine.parallel (%i, %j) = (0, max(1, %n)) to (min(%n, 7), 9) step (1, 2) reduce ("mulf") -> f32 {
    affine.yield %sum : f32
  }
  return %all : f32
}

// CHECK-LABEL: func.func @accesses(
// CHECK-NEXT: affine.for %arg3 = -2 to 2 {
// CHECK-NEXT: %0 = affine.load %arg0[%arg3 + 2, symbol(%arg2) floordiv 3] : memref<8x?xf32>
// CHECK-NEXT: affine.store %0, %arg0[-(%arg3 mod 4) + 7, 0] : memref<8x?xf32>
// CHECK-NEXT: %1 = affine.vector_load %arg0[0, %arg3 + 2] : memref<8x?xf32>, vector<2xf32>
// CHECK-NEXT: affine.vector_store %1, %arg0[1, 0] : memref<8x?xf32>, vector<2xf32>
// CHECK-NEXT: affine.prefetch %arg0[3, %arg2], write, locality<1>, data : memref<8x?xf32>
// CHECK-NEXT: affine.dma_start %arg0[0, 0], %arg0[4, 0], %arg1[0], %arg2 : memref<8x?xf32>, memref<8x?xf32>, memref<1xi32>
// CHECK-NEXT: affine.dma_wait %arg1[0], %arg2 : memref<1xi32>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @accesses(%m: memref<8x?xf32>, %tag: memref<1xi32>, %n: index) {
  affine.for %i = -2 to 2 {
    %x = affine.load %m[%i + 2, symbol(%n) floordiv 3] : memref<8x?xf32>
    affine.store %x, %m[7 - %i mod 4, 0] : memref<8x?xf32>
    %v = affine.vector_load %m[0, %i + 2] : memref<8x?xf32>, vector<2xf32>
    affine.vector_store %v, %m[1, 0] : memref<8x?xf32>, vector<2xf32>
    affine.prefetch %m[3, %n], write, locality<1>, data : memref<8x?xf32>
    affine.dma_start %m[0, 0], %m[4, 0], %tag[0], %n, : memref<8x?xf32>, memref<8x?xf32>, memref<1xi32>
    affine.dma_wait %tag[0], %n : memref<1xi32>
  }
  return
}

// CHECK-LABEL: func.func @indices(
// CHECK-NEXT: %0 = affine.apply affine_map<(d0)[s0] -> (d0 ceildiv 4 + s0)>(%arg0)[%arg1]
// CHECK-NEXT: %1 = affine.min affine_map<(d0) -> (d0, 5)>(%0)
// CHECK-NEXT: %2:3 = affine.delinearize_index %1 into (%arg1, 6) : index, index, index
// CHECK-NEXT: %3 = affine.linearize_index disjoint [%2#2, %2#0] by (6, %arg1) : index
// CHECK-NEXT: return %3 : index
func.func @indices(%a: index, %b: index) -> index {
  %0 = affine.apply affine_map<(i)[n] -> (i ceildiv 4 + n)>(%a)[%b]
  %1 = affine.min affine_map<(i) -> (i, 5)>(%0)
  %2:3 = affine.delinearize_index %1 into (%b, 6) : index, index, index
  %3 = affine.linearize_index disjoint [%2#2, %2#0] by (6, %b) : index
  return %3 : index
}
