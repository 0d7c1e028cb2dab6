// RUN: irlab-opt %s --affine-loop-normalize=promote-single-iter --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @strided(
// CHECK-NEXT: %c7 = arith.constant 7 : index
// CHECK-NEXT: affine.for %arg3 = 0 to min affine_map<()[s0] -> ((s0 - 2) ceildiv 3, 6)>()[%arg1] {
// CHECK-NEXT: %0 = affine.apply affine_map<(d0) -> (d0 * 3 + 2)>(%arg3)
// CHECK-NEXT: affine.store %arg2, %arg0[%0 + %c7] : memref<?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: affine.parallel (%arg3) = (0) to ((-symbol(%arg1) + 40) ceildiv 5) {
// CHECK-NEXT: %0 = affine.apply affine_map<(d0)[s0] -> (d0 * 5 + s0)>(%arg3)[%arg1]
// CHECK-NEXT: affine.store %arg2, %arg0[%0] : memref<?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @strided(%m: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 2 to min affine_map<()[n] -> (n, 20)>()[%n] step 3 {
    affine.for %j = 7 to 8 {
      affine.store %x, %m[%i + %j] : memref<?xf32>
    }
  }
  affine.parallel (%i) = (symbol(%n)) to (40) step (5) {
    affine.store %x, %m[%i] : memref<?xf32>
  }
  return
}
