// RUN: irlab-opt %s --scf-for-loop-peeling | FileCheck %s
// RUN: irlab-opt %s --scf-for-loop-peeling=peel-front | FileCheck %s --check-prefix=FRONT
// RUN: irlab-opt %s --scf-for-loop-canonicalization | FileCheck %s --check-prefix=BOUNDS

#left = affine_map<(i)[n] -> (8, n - i)>

// The bound may be negative, and then neither loop may run.
// CHECK-LABEL: @chunks
// CHECK: %[[SPLIT:.*]] = affine.max
// CHECK-NEXT: scf.for %{{.*}} = %c0 to %[[SPLIT]]
// CHECK-NEXT: memref.store %c8
// CHECK: scf.for %{{.*}} = %[[SPLIT]] to %arg1
// CHECK-NEXT: affine.apply
// FRONT-LABEL: @chunks
// FRONT: %[[SPLIT:.*]] = affine.min
// FRONT-NEXT: scf.for %{{.*}} = %c0 to %[[SPLIT]]
// FRONT: scf.for %{{.*}} = %[[SPLIT]] to %arg1
// BOUNDS-LABEL: @chunks
// BOUNDS: affine.min
func.func @chunks(%m: memref<?xindex>, %n: index) {
  %zero = arith.constant 0 : index
  %eight = arith.constant 8 : index
  scf.for %i = %zero to %n step %eight {
    %size = affine.min #left(%i)[%n]
    memref.store %size, %m[%i] : memref<?xindex>
  }
  return
}

// CHECK-LABEL: @even
// CHECK: scf.for
// CHECK-NOT: scf.for
// BOUNDS-LABEL: @even
// BOUNDS-NOT: affine.min
// BOUNDS: tensor.dim %arg0
func.func @even(%t: tensor<?xi8>, %part: tensor<?xi8>) -> index {
  %zero = arith.constant 0 : index
  %eight = arith.constant 8 : index
  %n = arith.constant 24 : index
  %r = scf.for %i = %zero to %n step %eight iter_args(%old = %t) -> tensor<?xi8> {
    %size = affine.min #left(%i)[%n]
    %new = tensor.insert_slice %part into %old[%i] [%size] [1] : tensor<?xi8> into tensor<?xi8>
    scf.yield %new : tensor<?xi8>
  }
  %length = tensor.dim %r, %zero : tensor<?xi8>
  return %length : index
}
