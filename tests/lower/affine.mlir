// RUN: irlab-opt %s --lower-affine --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @odd_elements(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c10 = arith.constant 10 : index
// CHECK-NEXT: %0 = arith.minsi %arg1, %c10 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: scf.for %arg3 = %c0 to %0 step %c1 {
// CHECK-NEXT: %c0_0 = arith.constant 0 : index
// CHECK-NEXT: %c-1 = arith.constant -1 : index
// CHECK-NEXT: %1 = arith.addi %arg3, %c-1 : index
// CHECK-NEXT: %2 = arith.cmpi sge, %1, %c0_0 : index
// CHECK-NEXT: scf.if %2 {
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %3 = arith.remsi %arg3, %c4 : index
// CHECK-NEXT: %c0_1 = arith.constant 0 : index
// CHECK-NEXT: %4 = arith.cmpi slt, %3, %c0_1 : index
// CHECK-NEXT: %5 = arith.addi %3, %c4 : index
// CHECK-NEXT: %6 = arith.select %4, %5, %3 : index
// CHECK-NEXT: memref.store %arg2, %arg0[%6] : memref<?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @odd_elements(%m: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to min affine_map<()[n] -> (n, 10)>()[%n] {
    affine.if affine_set<(i) : (i - 1 >= 0)>(%i) {
      affine.store %x, %m[%i mod 4] : memref<?xf32>
    }
  }
  return
}

// CHECK-LABEL: func.func @reduction(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c6 = arith.constant 6 : index
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %cst = arith.constant 1.000000e+00 : f32
// CHECK-NEXT: %0 = scf.parallel (%arg1) = (%c0) to (%c6) step (%c2) init (%cst) -> f32 {
// CHECK-NEXT: scf.reduce(%arg0 : f32) {
// CHECK-NEXT: ^bb0(%arg2: f32, %arg3: f32):
// CHECK-NEXT: %1 = arith.mulf %arg2, %arg3 : f32
// CHECK-NEXT: scf.reduce.return %1 : f32
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : f32
func.func @reduction(%x: f32) -> f32 {
  %0 = affine.parallel (%i) = (0) to (6) step (2) reduce ("mulf") -> f32 {
    affine.yield %x : f32
  }
  return %0 : f32
}
