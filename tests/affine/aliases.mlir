// RUN: irlab-opt %s '--pass-pipeline=builtin.module(func.func(affine-parallelize))' | FileCheck %s

// CHECK-LABEL: @given_two(
// CHECK-NEXT: affine.parallel
func.func @given_two(%a: memref<9xf32>, %b: memref<9xf32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<9xf32>
    affine.store %x, %b[%i + 1] : memref<9xf32>
  }
  return
}

// CHECK-LABEL: @given_one_twice(
// CHECK-NEXT: affine.for
func.func @given_one_twice(%a: memref<9xf32>, %b: memref<9xf32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<9xf32>
    affine.store %x, %b[%i + 1] : memref<9xf32>
  }
  return
}

func.func @choose(%c: i1, %a: memref<9xf32>, %b: memref<9xf32>) -> memref<9xf32> {
  %either = scf.if %c -> memref<9xf32> {
    scf.yield %a : memref<9xf32>
  } else {
    scf.yield %b : memref<9xf32>
  }
  return %either : memref<9xf32>
}

func.func @main(%c: i1) {
  %a = memref.alloc() : memref<9xf32>
  %b = memref.alloc() : memref<9xf32>
  %either = call @choose(%c, %a, %b) : (i1, memref<9xf32>, memref<9xf32>) -> memref<9xf32>
  call @given_two(%a, %b) : (memref<9xf32>, memref<9xf32>) -> ()
  call @given_one_twice(%either, %b) : (memref<9xf32>, memref<9xf32>) -> ()
  return
}

// CHECK-LABEL: @views(
// CHECK: affine.parallel (%{{.*}}) = (0) to (4)
// CHECK: affine.for %{{.*}} = 0 to 5
func.func @views(%m: memref<9xf32>) {
  %tail = memref.subview %m[4] [5] [1] : memref<9xf32> to memref<5xf32, strided<[1], offset: 4>>
  affine.for %i = 0 to 4 {
    %x = affine.load %m[%i] : memref<9xf32>
    affine.store %x, %tail[%i] : memref<5xf32, strided<[1], offset: 4>>
  }
  affine.for %i = 0 to 5 {
    %x = affine.load %m[%i] : memref<9xf32>
    affine.store %x, %tail[%i] : memref<5xf32, strided<[1], offset: 4>>
  }
  return
}

// CHECK-LABEL: @all_in_one_place(
// CHECK-NEXT: affine.for
func.func @all_in_one_place(%m: memref<4xindex, strided<[0]>>) {
  affine.for %i = 0 to 4 {
    affine.store %i, %m[%i] : memref<4xindex, strided<[0]>>
  }
  return
}

// CHECK-LABEL: @lanes(
// CHECK-NEXT: affine.parallel
// CHECK: affine.for
func.func @lanes(%m: memref<32xf32>, %v: vector<4xf32>) {
  affine.for %i = 0 to 16 step 4 {
    affine.vector_store %v, %m[%i] : memref<32xf32>, vector<4xf32>
  }
  affine.for %i = 0 to 16 step 3 {
    affine.vector_store %v, %m[%i] : memref<32xf32>, vector<4xf32>
  }
  return
}
