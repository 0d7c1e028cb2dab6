// RUN: irlab-opt %s --affine-loop-coalescing | FileCheck %s --check-prefix=ONE
// RUN: irlab-opt %s --affine-loop-unroll-jam=unroll-jam-factor=2 | FileCheck %s --check-prefix=JAMMED
// RUN: irlab-opt %s --affine-super-vectorize=virtual-vector-size=4 | FileCheck %s --check-prefix=VECTORS
// RUN: irlab-opt %s --affine-loop-tile="tile-size=4 separate" | FileCheck %s --check-prefix=SEPARATE

// ONE-LABEL: @doubled(
// ONE: affine.for
// ONE-NOT: affine.for
// JAMMED-LABEL: @doubled(
// JAMMED: affine.for %{{.*}} = 0 to 6 step 2
// JAMMED-NEXT: affine.for
// JAMMED-COUNT-2: affine.store
// VECTORS-LABEL: @doubled(
// VECTORS: step 4
// VECTORS: arith.addi {{.*}} : vector<4xi32>
// SEPARATE-LABEL: @doubled(
// SEPARATE: affine.if
// SEPARATE: else
func.func @doubled(%m: memref<6x10xi32>) {
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to 10 {
      %x = affine.load %m[%i, %j] : memref<6x10xi32>
      %y = arith.addi %x, %x : i32
      affine.store %y, %m[%i, %j] : memref<6x10xi32>
    }
  }
  return
}

// Each row reads what the one before writes later, so two rows cannot advance together.
// ONE-LABEL: @skewed(
// JAMMED-LABEL: @skewed(
// JAMMED-NOT: step 2
func.func @skewed(%m: memref<7x11xi32>) {
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to 10 {
      %x = affine.load %m[%i, %j + 1] : memref<7x11xi32>
      affine.store %x, %m[%i + 1, %j] : memref<7x11xi32>
    }
  }
  return
}

// Two negative counts must not make a positive one.
// ONE-LABEL: @counts(
// ONE: affine.max
// ONE: scf.for
// ONE-NEXT: affine.delinearize_index
// JAMMED-LABEL: @counts(
func.func @counts(%rows: index, %columns: index, %m: memref<index>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %i = %zero to %rows step %one {
    scf.for %j = %zero to %columns step %one {
      memref.store %j, %m[] : memref<index>
    }
  }
  return
}
