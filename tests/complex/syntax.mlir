// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s

// CHECK-LABEL: @forms(
// CHECK-NEXT: %cst = complex.constant [1.000000e+00 : f32, -2.000000e+00 : f32] {exact = #complex.number<:f32 1.000000e+00, -2.000000e+00> : complex<f32>} : complex<f32>
// CHECK-NEXT: %0 = complex.abs %arg0 fastmath<nnan> : complex<f32>
// CHECK-NEXT: %1 = complex.create %0, %0 : complex<f32>
// CHECK-NEXT: %2 = complex.powi %1, %arg1 : complex<f32>, i8
// CHECK-NEXT: %3 = complex.neq %arg0, %2 : complex<f32>
// CHECK-NEXT: %4 = complex.bitcast %arg0 : complex<f32> to i64
// CHECK-NEXT: return
func.func @forms(%z: complex<f32>, %n: i8) {
  %0 = complex.constant [1.0 : f32, -2.0 : f32] {exact = #complex.number<:f32 1.0, -2.0>} : complex<f32>
  %1 = complex.abs %z fastmath<nnan> : complex<f32>
  %2 = complex.create %1, %1 : complex<f32>
  %3 = complex.powi %2, %n : complex<f32>, i8
  %4 = complex.neq %z, %3 : complex<f32>
  %5 = complex.bitcast %z : complex<f32> to i64
  return
}
