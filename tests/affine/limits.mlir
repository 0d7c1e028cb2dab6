// RUN: irlab-opt %s --affine-loop-unroll=unroll-factor=-1 --trace-rewrites 2>&1 | FileCheck %s
// RUN: irlab-opt %s --affine-loop-tile=tile-size=4611686018427387904 --trace-rewrites 2>&1 | FileCheck %s --check-prefix=TILE
// RUN: not irlab-opt %s --affine-loop-unroll=unroll-factor=0 2>&1 | FileCheck %s --check-prefix=FACTOR

// CHECK: is not unrolled, since that would make too many ops
// TILE: is not tiled, since a step would overflow
// FACTOR: should be greater than 0 or equal to -1
func.func @long(%m: memref<index>) {
  affine.for %i = 0 to 9000000000000 step 2 {
    affine.store %i, %m[] : memref<index>
  }
  return
}
