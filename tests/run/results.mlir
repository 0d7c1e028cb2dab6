// RUN: irlab-opt %s --run | FileCheck %s

// CHECK:      ( 0, 1, 2 )
// CHECK-NEXT: 42 : i32
// CHECK-NEXT: 5.000000e+00 : f32
// CHECK-NEXT: poison : i32
// CHECK-NEXT: dense<{{\[\[}}1, 2], [3, 9]]> : tensor<2x2xi32>
func.func @main() -> (i32, f32, i32, tensor<2x2xi32>) {
  %steps = vector.step : vector<3xindex>
  vector.print %steps : vector<3xindex>
  %answer = arith.constant 42 : i32
  %z = complex.constant [3.0 : f32, 4.0 : f32] : complex<f32>
  %length = complex.abs %z : complex<f32>
  %too_far = arith.shli %answer, %answer : i32
  %row = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %nine = arith.constant 9 : i32
  %empty = tensor.empty() : tensor<2x2xi32>
  %tiles = linalg.pack %row padding_value(%nine : i32) inner_dims_pos = [0] inner_tiles = [2] into %empty
    : tensor<3xi32> -> tensor<2x2xi32>
  return %answer, %length, %too_far, %tiles : i32, f32, i32, tensor<2x2xi32>
}
