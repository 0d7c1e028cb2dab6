// Ten kernels that each pass on loops changes. The files beside this one hold what mlir-opt 22 makes of them.
// RUN: irlab-opt %s | irlab-opt | FileCheck %s
// CHECK-COUNT-10: func.func

func.func @scale(%m: memref<16xf32>, %x: f32) {
  affine.for %i = 2 to 15 {
    %y = arith.mulf %x, %x : f32
    affine.store %y, %m[%i] : memref<16xf32>
  }
  return
}

func.func @reverse(%a: memref<16xf32>, %b: memref<16xf32>) {
  affine.for %i = 0 to 16 step 2 {
    %c = arith.constant 2.0 : f32
    %x = affine.load %a[15 - %i] : memref<16xf32>
    %y = arith.divf %x, %c : f32
    affine.store %y, %b[%i] : memref<16xf32>
  }
  return
}

func.func @transpose(%a: memref<8x8xi32>, %b: memref<8x8xi32>) {
  affine.for %i = 1 to 8 {
    affine.for %j = 0 to 8 {
      %row = affine.apply affine_map<(d) -> (d - 1)>(%i)
      %x = affine.load %a[%row, %j] : memref<8x8xi32>
      affine.store %x, %b[%j, %i] : memref<8x8xi32>
    }
  }
  return
}

func.func @outer(%u: memref<9xf32>, %v: memref<9xf32>, %m: memref<9x9xf32>) {
  affine.for %i = 0 to 9 step 3 {
    affine.for %j = 1 to 9 {
      %x = affine.load %u[%i] : memref<9xf32>
      %y = affine.load %v[%j] : memref<9xf32>
      %p = arith.mulf %x, %y : f32
      affine.store %p, %m[%i, %j] : memref<9x9xf32>
    }
  }
  return
}

func.func @sum(%m: memref<12xi32>, %zero: i32) -> i32 {
  %r = affine.for %i = 4 to 12 iter_args(%s = %zero) -> i32 {
    %x = affine.load %m[%i] : memref<12xi32>
    %t = arith.addi %s, %x : i32
    affine.yield %t : i32
  }
  affine.for %i = 0 to 4 {
    %half = arith.shrsi %r, %zero : i32
    affine.store %half, %m[%i] : memref<12xi32>
  }
  return %r : i32
}

func.func @unknown_size(%m: memref<?xindex>) {
  %zero = arith.constant 0 : index
  %n = memref.dim %m, %zero : memref<?xindex>
  affine.for %i = 0 to %n step 4 {
    %twice = arith.addi %n, %n : index
    affine.store %twice, %m[%i] : memref<?xindex>
  }
  return
}

func.func @guarded(%m: memref<10xf32>) {
  affine.for %i = -2 to 10 {
    %one = arith.constant 1.0 : f32
    affine.if affine_set<(d) : (d >= 0)>(%i) {
      affine.store %one, %m[%i] : memref<10xf32>
    }
  }
  return
}

func.func @recurrence(%m: memref<6x6xi32>) {
  affine.for %i = 1 to 6 {
    affine.for %j = 0 to 6 {
      %three = arith.constant 3 : i32
      %x = affine.load %m[%i - 1, %j] : memref<6x6xi32>
      %y = arith.muli %x, %three : i32
      affine.store %y, %m[%i, %j] : memref<6x6xi32>
    }
  }
  return
}

func.func @interleave(%m: memref<20xi8>, %bias: memref<i8>) {
  affine.for %i = 1 to 10 {
    %b = affine.load %bias[] : memref<i8>
    %x = affine.load %m[2 * %i + 1] : memref<20xi8>
    %y = arith.xori %x, %b : i8
    affine.store %y, %m[2 * %i] : memref<20xi8>
  }
  return
}

func.func @cube(%m: memref<4x4x6xindex>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 step 2 {
      affine.for %k = 2 to 6 {
        %x = arith.muli %i, %j : index
        affine.store %x, %m[%i, %j, %k] : memref<4x4x6xindex>
      }
    }
  }
  return
}
