// RUN: irlab-opt %s --affine-loop-fusion --trace-rewrites 2>&1 | FileCheck %s

// CHECK: `affine.for` at [[@LINE+3]]:3 is not fused with `affine.for` at [[@LINE+6]]:3, since
// CHECK-SAME: `affine.load` at [[@LINE+6]]:10 may read an element that `affine.store` at [[@LINE+3]]:5 writes
func.func @reads_ahead(%a: memref<9xf32>, %b: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.store %x, %a[%i] : memref<9xf32>
  }
  affine.for %i = 0 to 8 {
    %y = affine.load %a[%i + 1] : memref<9xf32>
    affine.store %y, %b[%i] : memref<8xf32>
  }
  return
}

// CHECK: since `affine.store` at [[@LINE+4]]:5 and `affine.load` at [[@LINE+7]]:10 may use views of one buffer
func.func @through_a_view(%a: memref<9xf32>, %b: memref<8xf32>, %x: f32) {
  %tail = memref.subview %a[1] [8] [1] : memref<9xf32> to memref<8xf32, strided<[1], offset: 1>>
  affine.for %i = 0 to 8 {
    affine.store %x, %a[%i] : memref<9xf32>
  }
  affine.for %i = 0 to 8 {
    %y = affine.load %tail[%i] : memref<8xf32, strided<[1], offset: 1>>
    affine.store %y, %b[%i] : memref<8xf32>
  }
  return
}

func.func private @unknown()

// CHECK: `func.call` at [[@LINE+5]]:3 must stay between
func.func @call_between(%a: memref<8xf32>, %b: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.store %x, %a[%i] : memref<8xf32>
  }
  call @unknown() : () -> ()
  affine.for %i = 0 to 8 {
    %y = affine.load %a[%i] : memref<8xf32>
    affine.store %y, %b[%i] : memref<8xf32>
  }
  return
}
