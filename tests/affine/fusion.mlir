// RUN: irlab-opt %s --affine-loop-fusion --keep-names | FileCheck %s
// RUN: irlab-opt %s --affine-loop-fusion=maximal --keep-names | FileCheck %s --check-prefix=MAXIMAL
// RUN: irlab-opt %s --affine-loop-fusion=mode=producer --keep-names | FileCheck %s --check-prefix=PRODUCER

// CHECK-LABEL: @temporary(
// CHECK-NEXT: affine.for %j = 0 to 7 {
// CHECK-NEXT: %[[NEXT:.*]] = affine.apply #map(%j)
// CHECK-NEXT: %x = affine.load %in[%[[NEXT]]]
// CHECK-NEXT: %square = arith.mulf %x, %x
// CHECK-NEXT: affine.store %square, %out[%j]
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @temporary(%in: memref<8xf32>, %out: memref<7xf32>) {
  %squares = memref.alloc() : memref<8xf32>
  affine.for %i = 0 to 8 {
    %x = affine.load %in[%i] : memref<8xf32>
    %square = arith.mulf %x, %x : f32
    affine.store %square, %squares[%i] : memref<8xf32>
  }
  affine.for %j = 0 to 7 {
    %y = affine.load %squares[%j + 1] : memref<8xf32>
    affine.store %y, %out[%j] : memref<7xf32>
  }
  memref.dealloc %squares : memref<8xf32>
  return
}

// The producer's loops trade places, and the copy that needs its result moves down.
// CHECK-LABEL: @transposed(
// CHECK-NEXT: affine.for %p = 0 to 4 {
// CHECK-NEXT: affine.for %q = 0 to 4 {
// CHECK-NEXT: affine.store %x, %a[%q, %p]
// CHECK-NEXT: %y = affine.load %a[%q, %p]
// CHECK-NEXT: affine.store %y, %b[%p, %q]
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: memref.copy %a, %c
func.func @transposed(%a: memref<4x4xf32>, %b: memref<4x4xf32>, %c: memref<4x4xf32>, %x: f32) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      affine.store %x, %a[%i, %j] : memref<4x4xf32>
    }
  }
  memref.copy %a, %c : memref<4x4xf32> to memref<4x4xf32>
  affine.for %p = 0 to 4 {
    affine.for %q = 0 to 4 {
      %y = affine.load %a[%q, %p] : memref<4x4xf32>
      affine.store %y, %b[%p, %q] : memref<4x4xf32>
    }
  }
  return
}

// CHECK-LABEL: @siblings(
// CHECK: affine.for
// CHECK-NOT: affine.for
// PRODUCER-LABEL: @siblings(
// PRODUCER-COUNT-2: affine.for
// PRODUCER-LABEL: @stencil(
func.func @siblings(%in: memref<?xf32>, %out: memref<?xf32>, %n: index, %zero: f32) -> f32 {
  affine.for %i = 0 to %n step 2 {
    %x = affine.load %in[%i] : memref<?xf32>
    affine.store %x, %out[%i] : memref<?xf32>
  }
  %sum = affine.for %j = 0 to %n step 2 iter_args(%s = %zero) -> f32 {
    %y = affine.load %in[%j] : memref<?xf32>
    %next = arith.addf %s, %y : f32
    affine.yield %next : f32
  }
  return %sum : f32
}

// Each element would be computed twice.
// CHECK-LABEL: @stencil(
// CHECK-COUNT-2: affine.for
// MAXIMAL-LABEL: @stencil(
// MAXIMAL-NEXT: affine.for
// MAXIMAL-COUNT-2: math.exp
// MAXIMAL-NOT: affine.for
func.func @stencil(%in: memref<65xf32>, %out: memref<64xf32>) {
  %t = memref.alloc() : memref<65xf32>
  affine.for %i = 0 to 65 {
    %x = affine.load %in[%i] : memref<65xf32>
    %e = math.exp %x : f32
    affine.store %e, %t[%i] : memref<65xf32>
  }
  affine.for %j = 0 to 64 {
    %left = affine.load %t[%j] : memref<65xf32>
    %right = affine.load %t[%j + 1] : memref<65xf32>
    %sum = arith.addf %left, %right : f32
    affine.store %sum, %out[%j] : memref<64xf32>
  }
  return
}
