// RUN: irlab-opt %s --affine-simplify-structures --mlir-print-local-scope | FileCheck %s
// RUN: irlab-opt %s --affine-expand-index-ops | FileCheck %s --check-prefix=EXPANDED

// No integer is both even and odd.
// CHECK-LABEL: @impossible(
// CHECK-NOT: affine.if
func.func @impossible(%i: index, %j: index, %m: memref<index>) {
  affine.if affine_set<(i, j) : (i * 2 - j * 2 - 1 == 0)>(%i, %j) {
    memref.store %i, %m[] : memref<index>
  }
  return
}

// CHECK-LABEL: @cancelled(
// CHECK-NEXT: return %arg0
func.func @cancelled(%i: index) -> index {
  %r = affine.apply affine_map<(i) -> ((i floordiv 4) * 4 + i mod 4)>(%i)
  return %r : index
}

// EXPANDED-LABEL: @digits(
// EXPANDED: arith.floordivsi
// EXPANDED: arith.remsi
// EXPANDED-NOT: affine.
func.func @digits(%i: index) -> index {
  %d:2 = affine.delinearize_index %i into (4, 8) : index, index
  %r = affine.linearize_index [%d#1, %d#0] by (8, 4) : index
  return %r : index
}
