// RUN: irlab-opt %s --keep-names --affine-parallelize | FileCheck %s
// RUN: irlab-opt %s --keep-names --affine-loop-tile=tile-size=2 | FileCheck %s --check-prefix=TILE

// CHECK-LABEL: @blocks(
// CHECK-NEXT: affine.parallel (%i)
// CHECK-NEXT: affine.parallel (%j)
func.func @blocks(%m: memref<8x8xf32>, %v: vector<2x4xf32>) {
  affine.for %i = 0 to 8 step 2 {
    affine.for %j = 0 to 8 step 4 {
      affine.vector_store %v, %m[%i, %j] : memref<8x8xf32>, vector<2x4xf32>
    }
  }
  return
}

// CHECK-LABEL: @overlapping(
// CHECK-NEXT: affine.parallel (%i)
// CHECK-NEXT: affine.for %j
func.func @overlapping(%m: memref<8x8xf32>, %v: vector<4xf32>) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 5 step 2 {
      affine.vector_store %v, %m[%i, %j] : memref<8x8xf32>, vector<4xf32>
    }
  }
  return
}

// CHECK-LABEL: @into_the_next_row(
// CHECK-NEXT: affine.for %i
func.func @into_the_next_row(%m: memref<8x3xf32>, %v: vector<4xf32>) {
  affine.for %i = 0 to 7 {
    affine.vector_store %v, %m[%i, 0] : memref<8x3xf32>, vector<4xf32>
  }
  return
}

// TILE-LABEL: @transfers(
// TILE-NEXT: = 0 to 8 step 2
// TILE-NEXT: = 0 to 32 step 8
func.func @transfers(%m: memref<?x?xf32>, %zero: f32) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 32 step 4 {
      affine.prefetch %m[%i + 1, %j], read, locality<3>, data : memref<?x?xf32>
      %v = vector.transfer_read %m[%i, %j], %zero : memref<?x?xf32>, vector<4xf32>
      %w = arith.addf %v, %v : vector<4xf32>
      vector.transfer_write %w, %m[%i, %j] : vector<4xf32>, memref<?x?xf32>
    }
  }
  return
}

// Each vector runs down a column, into the row of the next iteration.
// TILE-LABEL: @columns(
// TILE-NEXT: affine.for %i = 0 to 8 {
// TILE-NEXT: affine.for %j = 0 to 8 {
func.func @columns(%m: memref<?x?xf32>, %zero: f32) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %v = vector.transfer_read %m[%i, %j], %zero {permutation_map = affine_map<(i, j) -> (i)>} : memref<?x?xf32>, vector<2xf32>
      %x = vector.extract %v[1] : f32 from vector<2xf32>
      affine.store %x, %m[%i, %j + 1] : memref<?x?xf32>
    }
  }
  return
}
