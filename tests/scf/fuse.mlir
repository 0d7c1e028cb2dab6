// RUN: irlab-opt %s --scf-parallel-loop-fusion | FileCheck %s

// The third loop reads an element that another point writes.
// CHECK: scf.parallel (%[[I:.*]]) =
// CHECK-NEXT: memref.store %[[I]], %alloc[%[[I]]]
// CHECK-NEXT: memref.load %alloc[%[[I]]]
// CHECK-NEXT: scf.reduce(
// CHECK: scf.parallel
// CHECK-NEXT: memref.load %alloc[%c0]
func.func @three(%n: index, %out: memref<?xindex>) -> index {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %m = memref.alloc(%n) : memref<?xindex>
  scf.parallel (%i) = (%zero) to (%n) step (%one) {
    memref.store %i, %m[%i] : memref<?xindex>
  }
  %sum = scf.parallel (%i) = (%zero) to (%n) step (%one) init (%zero) -> index {
    %x = memref.load %m[%i] : memref<?xindex>
    scf.reduce(%x : index) {
    ^bb0(%a: index, %b: index):
      %s = arith.addi %a, %b : index
      scf.reduce.return %s : index
    }
  }
  scf.parallel (%i) = (%zero) to (%n) step (%one) {
    %x = memref.load %m[%zero] : memref<?xindex>
    memref.store %x, %out[%i] : memref<?xindex>
  }
  return %sum : index
}
