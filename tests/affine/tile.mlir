// RUN: irlab-opt %s --affine-loop-tile=cache-size=4 --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @matmul(
// CHECK-NEXT: affine.for %arg3 = 0 to 96 step 2 {
// CHECK-NEXT: affine.for %arg4 = 0 to 128 step 2 {
// CHECK-NEXT: affine.for %arg5 = 0 to 64 step 4 {
// CHECK-NEXT: affine.for %arg6 = affine_map<(d0) -> (d0)>(%arg3) to affine_map<(d0) -> (d0 + 2)>(%arg3) {
// CHECK-NEXT: affine.for %arg7 = affine_map<(d0) -> (d0)>(%arg4) to affine_map<(d0) -> (d0 + 2)>(%arg4) {
// CHECK-NEXT: affine.for %arg8 = affine_map<(d0) -> (d0)>(%arg5) to affine_map<(d0) -> (d0 + 4)>(%arg5) {
// CHECK-NEXT: %0 = affine.load %arg0[%arg6, %arg8] : memref<96x64xf32>
// CHECK-NEXT: %1 = affine.load %arg1[%arg8, %arg7] : memref<64x128xf32>
// CHECK-NEXT: %2 = affine.load %arg2[%arg6, %arg7] : memref<96x128xf32>
// CHECK-NEXT: %3 = math.fma %0, %1, %2 : f32
// CHECK-NEXT: affine.store %3, %arg2[%arg6, %arg7] : memref<96x128xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @matmul(%a: memref<96x64xf32>, %b: memref<64x128xf32>, %c: memref<96x128xf32>) {
  affine.for %i = 0 to 96 {
    affine.for %j = 0 to 128 {
      affine.for %k = 0 to 64 {
        %x = affine.load %a[%i, %k] : memref<96x64xf32>
        %y = affine.load %b[%k, %j] : memref<64x128xf32>
        %z = affine.load %c[%i, %j] : memref<96x128xf32>
        %sum = math.fma %x, %y, %z : f32
        affine.store %sum, %c[%i, %j] : memref<96x128xf32>
      }
    }
  }
  return
}

// CHECK-LABEL: func.func @unknown_size(
// CHECK-NEXT: affine.for %arg3 = 1 to %arg1 step 8 {
// CHECK-NEXT: affine.for %arg4 = affine_map<(d0) -> (d0)>(%arg3) to min affine_map<(d0)[s0] -> (d0 + 8, s0)>(%arg3)[%arg1] step 2 {
// CHECK-NEXT: affine.store %arg2, %arg0[%arg4] : memref<?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @unknown_size(%m: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 1 to %n step 2 {
    affine.store %x, %m[%i] : memref<?xf32>
  }
  return
}
