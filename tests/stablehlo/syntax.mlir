// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s

// CHECK-LABEL: @short_types
func.func @short_types(%x: tensor<2xf32>, %open: tensor<?xf32>, %p: tensor<i1>) {
  // CHECK: stablehlo.add %arg0, %arg0 : tensor<2xf32>
  %0 = "stablehlo.add"(%x, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  // CHECK: stablehlo.add %arg0, %arg1 : (tensor<2xf32>, tensor<?xf32>) -> tensor<2xf32>
  %1 = stablehlo.add %x, %open : (tensor<2xf32>, tensor<?xf32>) -> tensor<2xf32>
  // CHECK: stablehlo.select %arg2, %arg0, %arg0 : tensor<i1>, tensor<2xf32>
  %2 = stablehlo.select %p, %x, %x : (tensor<i1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  // CHECK: stablehlo.complex %arg0, %arg0 : tensor<2xcomplex<f32>>
  %3 = stablehlo.complex %x, %x : tensor<2xcomplex<f32>>
  // CHECK: stablehlo.compare LT, %arg0, %arg0, TOTALORDER
  %4 = stablehlo.compare LT, %x, %x, TOTALORDER : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  // CHECK: stablehlo.slice %arg0 [0:2:2]
  %5 = stablehlo.slice %x [0:2:2] : (tensor<2xf32>) -> tensor<1xf32>
  // CHECK: %values, %indices = chlo.top_k(%arg0, k = 1)
  %6:2 = chlo.top_k(%x, k = 1) : tensor<2xf32> -> (tensor<1xf32>, tensor<1xi32>)
  return
}

// CHECK-LABEL: @dimension_numbers
func.func @dimension_numbers(%x: tensor<1x3x5xf32>, %k: tensor<2x3x2xf32>) {
  // CHECK: dim_numbers = [b, f, 0]x[o, i, 0]->[0, b, f], window = {stride = [2], pad = {{\[\[}}1, 0]]}
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, f, 0]x[o, i, 0]->[0, b, f], window = {pad = [[1, 0]], stride = [2]}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x5xf32>, tensor<2x3x2xf32>) -> tensor<3x1x2xf32>
  // CHECK: batching_dims = [0] x [0], contracting_dims = [1] x [1], precision = [HIGH, DEFAULT]
  %1 = stablehlo.dot_general %k, %k, batching_dims = [0] x [0], contracting_dims = [1] x [1], precision = [HIGH, DEFAULT]
      : (tensor<2x3x2xf32>, tensor<2x3x2xf32>) -> tensor<2x2x2xf32>
  return
}

// CHECK-LABEL: @regions
func.func @regions(%x: tensor<4xi32>, %zero: tensor<i32>, %p: tensor<i1>) {
  // CHECK: stablehlo.reduce(%arg0 init: %arg1) applies stablehlo.maximum across dimensions = [0]
  %0 = stablehlo.reduce(%x init: %zero) across dimensions = [0] : (tensor<4xi32>, tensor<i32>) -> tensor<i32>
    reducer(%a: tensor<i32>, %b: tensor<i32>) {
      %m = stablehlo.maximum %a, %b : tensor<i32>
      stablehlo.return %m : tensor<i32>
    }
  // CHECK: stablehlo.while(%iterArg = %arg2) : tensor<i1>
  // CHECK-NEXT: cond {
  %1 = stablehlo.while(%go = %p) : tensor<i1> cond {
    stablehlo.return %go : tensor<i1>
  } do {
    %stop = stablehlo.not %go : tensor<i1>
    stablehlo.return %stop : tensor<i1>
  }
  return
}
