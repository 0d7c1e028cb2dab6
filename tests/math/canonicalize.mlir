// RUN: irlab-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @constants(
// CHECK-NEXT: %cst = arith.constant -0.287682086 : f32
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %cst_0 = arith.constant -2.500000e-01 : f32
// CHECK-NEXT: %cst_1 = arith.constant 1.4142135623730951 : f64
// CHECK-NEXT: %cst_2 = arith.constant dense<[-0.000000e+00, 2.000000e+00]> : vector<2xf32>
// CHECK-NEXT: %cst_3 = arith.constant -0.000000e+00 : f32
// CHECK-NEXT: %0 = math.log %cst_0 : f32
// CHECK-NEXT: return %cst_1, %cst_2, %cst_3, %0, %true, %cst : f64, vector<2xf32>, f32, f32, i1, f32
func.func @constants() -> (f64, vector<2xf32>, f32, f32, i1, f32) {
  %two = arith.constant 2.0 : f64
  %ties = arith.constant dense<[-0.5, 2.5]> : vector<2xf32>
  %minus = arith.constant -0.25 : f32
  %0 = math.sqrt %two : f64
  %1 = math.roundeven %ties : vector<2xf32>
  %2 = math.ceil %minus : f32
  %3 = math.log %minus : f32
  %4 = math.isnormal %minus : f32
  %5 = math.log1p %minus : f32
  return %0, %1, %2, %3, %4, %5 : f64, vector<2xf32>, f32, f32, i1, f32
}

// CHECK-LABEL: @narrow_roundings
// CHECK-NEXT: %cst = arith.constant 2.000000e+00 : f16
// CHECK-NEXT: %cst_0 = arith.constant 1.500000e+00 : f16
// CHECK-NEXT: %0 = math.round %cst_0 : f16
// CHECK-NEXT: %1 = math.trunc %cst_0 : f16
// CHECK-NEXT: return %0, %1, %cst : f16, f16, f16
func.func @narrow_roundings() -> (f16, f16, f16) {
  %x = arith.constant 1.5 : f16
  %0 = math.round %x : f16
  %1 = math.trunc %x : f16
  %2 = math.roundeven %x : f16
  return %0, %1, %2 : f16, f16, f16
}
