// RUN: irlab-opt %s --affine-scalrep --keep-names | FileCheck %s

// CHECK-LABEL: @temporary(
// CHECK-NEXT: affine.for
// CHECK-NEXT: %x = affine.load %m[%i]
// CHECK-NEXT: %sum = arith.addf %x, %x
// CHECK-NEXT: affine.store %sum, %m[%i]
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @temporary(%m: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  affine.for %i = 0 to 8 {
    %x = affine.load %m[%i] : memref<8xf32>
    affine.store %x, %t[%i] : memref<8xf32>
    %y = affine.load %t[%i] : memref<8xf32>
    %z = affine.load %m[%i] : memref<8xf32>
    affine.store %y, %m[%i] : memref<8xf32>
    %sum = arith.addf %y, %z : f32
    affine.store %sum, %m[%i] : memref<8xf32>
  }
  memref.dealloc %t : memref<8xf32>
  return
}

// The loop writes the second element, but never the first.
// CHECK-LABEL: @into_a_loop(
// CHECK: affine.for
// CHECK-NEXT: %second = affine.load %m[1]
// CHECK-NEXT: arith.addf %x, %second
func.func @into_a_loop(%m: memref<8xf32>, %x: f32) {
  affine.store %x, %m[0] : memref<8xf32>
  affine.store %x, %m[1] : memref<8xf32>
  affine.for %i = 1 to 8 {
    %first = affine.load %m[0] : memref<8xf32>
    %second = affine.load %m[1] : memref<8xf32>
    %sum = arith.addf %first, %second : f32
    affine.store %sum, %m[%i] : memref<8xf32>
  }
  return
}

func.func private @unknown()

// Another argument or a call may change an argument, but not a buffer that only this function knows.
// CHECK-LABEL: @hidden_writes(
// CHECK: return %0, %1, %x
func.func @hidden_writes(%a: memref<f32>, %b: memref<f32>, %x: f32, %y: f32) -> (f32, f32, f32) {
  %own = memref.alloca() : memref<f32>
  affine.store %x, %own[] : memref<f32>
  affine.store %x, %a[] : memref<f32>
  affine.store %y, %b[] : memref<f32>
  %0 = affine.load %a[] : memref<f32>
  call @unknown() : () -> ()
  %1 = affine.load %b[] : memref<f32>
  %2 = affine.load %own[] : memref<f32>
  return %0, %1, %2 : f32, f32, f32
}
