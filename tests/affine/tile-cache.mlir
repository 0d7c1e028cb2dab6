// RUN: irlab-opt %s --affine-loop-tile=cache-size=1 | FileCheck %s

// The buffer fills the cache 64 times, so each of the three loops gets a tile of 4.
// CHECK: affine.for %{{.*}} = 0 to 32 step 4
// CHECK-NEXT: affine.for %{{.*}} = 0 to 32 step 4
// CHECK-NEXT: affine.for %{{.*}} = 0 to 16 step 4
func.func @cube(%buffer: memref<32x32x16xf32>, %value: f32) {
  affine.for %i = 0 to 32 {
    affine.for %j = 0 to 32 {
      affine.for %k = 0 to 16 {
        affine.store %value, %buffer[%i, %j, %k] : memref<32x32x16xf32>
      }
    }
  }
  return
}
