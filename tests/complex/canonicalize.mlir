// RUN: irlab-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @exact(
// CHECK-NEXT: %0 = arith.negf %arg1 : f32
// CHECK-NEXT: %1 = arith.bitcast %arg2 : i64 to f64
// CHECK-NEXT: return %0, %1 : f32, f64
func.func @exact(%a: f32, %b: f32, %bits: i64) -> (f32, f64) {
  %z = complex.create %a, %b : complex<f32>
  %0 = complex.neg %z : complex<f32>
  %1 = complex.im %0 : complex<f32>
  %2 = complex.bitcast %bits : i64 to complex<f32>
  %3 = complex.bitcast %2 : complex<f32> to f64
  return %1, %3 : f32, f64
}

// Rounding, infinities and the sign of zero would show, unless flags say that they do not matter.
// CHECK-LABEL: @inexact(
// CHECK-NEXT: %cst = complex.constant [0.000000e+00 : f32, 0.000000e+00 : f32] : complex<f32>
// CHECK-NEXT: %0 = complex.sub %arg0, %arg1 : complex<f32>
// CHECK-NEXT: %1 = complex.add %0, %arg1 : complex<f32>
// CHECK-NEXT: %2 = complex.add %arg0, %cst : complex<f32>
// CHECK-NEXT: return %1, %arg0, %2, %arg0 : complex<f32>, complex<f32>, complex<f32>, complex<f32>
func.func @inexact(%z: complex<f32>, %w: complex<f32>) -> (complex<f32>, complex<f32>, complex<f32>, complex<f32>) {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %0 = complex.sub %z, %w : complex<f32>
  %1 = complex.add %0, %w : complex<f32>
  %2 = complex.add %0, %w fastmath<reassoc> : complex<f32>
  %3 = complex.add %z, %zero : complex<f32>
  %4 = complex.sub %z, %zero : complex<f32>
  return %1, %2, %3, %4 : complex<f32>, complex<f32>, complex<f32>, complex<f32>
}

// With constants it is known whether anything would show. 1 - 1e30 + 1e30 is 0, and -0 + 0 is 0.
// CHECK-LABEL: @constants(
// CHECK: %[[Z:.*]] = complex.constant [1.000000e+00 : f32, 0.000000e+00 : f32]
// CHECK: %[[ROUNDED:.*]] = complex.add
// CHECK: %[[UNSIGNED:.*]] = complex.add
// CHECK: return %[[Z]], %[[Z]], %[[ROUNDED]], %[[UNSIGNED]] :
func.func @constants() -> (complex<f32>, complex<f32>, complex<f32>, complex<f32>) {
  %z = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %small = complex.constant [0.5 : f32, 3.0 : f32] : complex<f32>
  %large = complex.constant [1.0e30 : f32, 3.0 : f32] : complex<f32>
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %signed = complex.constant [1.0 : f32, -0.0 : f32] : complex<f32>
  %0 = complex.add %z, %small : complex<f32>
  %1 = complex.sub %0, %small : complex<f32>
  %2 = complex.add %z, %zero : complex<f32>
  %3 = complex.sub %z, %large : complex<f32>
  %4 = complex.add %3, %large : complex<f32>
  %5 = complex.add %signed, %zero : complex<f32>
  return %1, %2, %4, %5 : complex<f32>, complex<f32>, complex<f32>, complex<f32>
}
