// RUN: irlab-opt %s --scf-parallel-loop-tiling=parallel-loop-tile-sizes=4,3 | FileCheck %s
// RUN: irlab-opt %s --scf-parallel-loop-tiling="parallel-loop-tile-sizes=4,3 no-min-max-bounds" | FileCheck %s --check-prefix=GUARD

// Only the first dimension may end in a part of a tile.
// CHECK: scf.parallel
// CHECK-NEXT: affine.min
// CHECK-NEXT: scf.parallel
// GUARD: %[[I:.*]] = arith.addi
// GUARD-NEXT: arith.addi
// GUARD-NEXT: %[[INSIDE:.*]] = arith.cmpi slt, %[[I]], %arg1
// GUARD-NEXT: scf.if %[[INSIDE]]
// GUARD-NEXT: memref.store
func.func @every_other(%m: memref<?x12xindex>, %n: index) {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %twelve = arith.constant 12 : index
  scf.parallel (%i, %j) = (%zero, %zero) to (%n, %twelve) step (%two, %two) {
    memref.store %i, %m[%i, %j] : memref<?x12xindex>
  }
  return
}
