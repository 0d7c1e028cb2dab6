// RUN: irlab-opt %s --normalize-memrefs | FileCheck %s

#tiled = affine_map<(i) -> (i floordiv 4, i mod 4)>

// CHECK-LABEL: @own(
// CHECK: memref.alloc() : memref<3x4xf32>
// CHECK: affine.store %arg0, %alloc[%arg1 floordiv 4, %arg1 mod 4]
// CHECK: call @first(%alloc) : (memref<3x4xf32>) -> f32
func.func @own(%x: f32) -> f32 {
  %m = memref.alloc() : memref<10xf32, #tiled>
  affine.for %i = 0 to 10 {
    affine.store %x, %m[%i] : memref<10xf32, #tiled>
  }
  %r = call @first(%m) : (memref<10xf32, #tiled>) -> f32
  memref.dealloc %m : memref<10xf32, #tiled>
  return %r : f32
}
func.func private @first(%m: memref<10xf32, #tiled>) -> f32 {
  %x = affine.load %m[0] : memref<10xf32, #tiled>
  return %x : f32
}

// A size would change with the layout.
// CHECK-LABEL: @measured(%arg0: memref<?xf32, #
func.func @measured(%m: memref<?xf32, #tiled>, %i: index) -> index {
  %n = memref.dim %m, %i : memref<?xf32, #tiled>
  return %n : index
}
