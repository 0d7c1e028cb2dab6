// RUN: irlab-opt %s --lenient --stablehlo-aggressive-simplification 2>&1 | FileCheck %s

// CHECK-DAG: does not define `stablehlo.cholesky`, so it is kept as text
// CHECK-DAG: warning: this `stablehlo.reshape`
// CHECK-DAG: warning: this `tosa.mul`
func.func @f(%x: tensor<2x3xf32>, %open: tensor<*xf32>, %token: !stablehlo.token) -> (tensor<3x2xf32>, tensor<6xf32>) {
  // CHECK-DAG: stablehlo.cholesky %arg0, lower = true
  %0 = stablehlo.cholesky %x, lower = true : tensor<2x3xf32>
  // A list in its former spelling is read as the present one.
  // CHECK-DAG: stablehlo.transpose %0, dims = [1, 0]
  %1 = "stablehlo.transpose"(%0) {permutation = dense<[1, 0]> : tensor<2xi64>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  // No pattern takes an op that is not valid for the real one.
  // CHECK-DAG: "stablehlo.reshape"(%arg1)
  %2 = stablehlo.reshape %open : (tensor<*xf32>) -> tensor<6xf32>
  // CHECK-DAG: %3 = tosa.mul %2, %2 {shift = 0 : i8}
  %3 = tosa.mul %2, %2 {shift = 0 : i8} : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xf32>
  return %1, %3 : tensor<3x2xf32>, tensor<6xf32>
}

// CHECK-DAG: @g(!quant.uniform<f8E5M2:f32, 1.0>)
func.func private @g(!quant.uniform<f8E5M2:f32, 1.0>)
