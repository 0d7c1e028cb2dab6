// RUN: irlab-opt %s --stablehlo-legalize-to-linalg | FileCheck %s --implicit-check-not=stablehlo --implicit-check-not=unrealized
// RUN: irlab-opt %s --stablehlo-legalize-to-linalg --check-meaning 2>&1 | FileCheck %s --check-prefix=VERDICT

// VERDICT: no independent check

// CHECK: func.func private @elsewhere(tensor<2xi8>) -> tensor<2xi8>

// CHECK-LABEL: @named
// CHECK: linalg.conv_2d_nhwc_hwcf
// CHECK: linalg.pooling_nhwc_max
// CHECK: tensor.collapse_shape
// CHECK: linalg.matmul
// CHECK: linalg.tanh
func.func @named(%x: tensor<1x3x3x1xf32>, %k: tensor<2x2x1x2xf32>, %w: tensor<2x3xf32>, %low: tensor<f32>) -> tensor<1x3xf32> {
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x3x1xf32>, tensor<2x2x1x2xf32>) -> tensor<1x2x2x2xf32>
  %1 = "stablehlo.reduce_window"(%0, %low) <{window_dimensions = array<i64: 1, 2, 2, 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %m = stablehlo.maximum %a, %b : tensor<f32>
    stablehlo.return %m : tensor<f32>
  }) : (tensor<1x2x2x2xf32>, tensor<f32>) -> tensor<1x1x1x2xf32>
  %2 = stablehlo.reshape %1 : (tensor<1x1x1x2xf32>) -> tensor<1x2xf32>
  %3 = stablehlo.dot %2, %w : (tensor<1x2xf32>, tensor<2x3xf32>) -> tensor<1x3xf32>
  %4 = stablehlo.tanh %3 : tensor<1x3xf32>
  return %4 : tensor<1x3xf32>
}

// CHECK-LABEL: @unsigned(%arg0: tensor<2xi8>) -> tensor<2xi8>
// CHECK: call @elsewhere
// CHECK: arith.maxui
func.func @unsigned(%x: tensor<2xui8>) -> tensor<2xui8> {
  %0 = stablehlo.custom_call @elsewhere(%x) : (tensor<2xui8>) -> tensor<2xui8>
  %1 = stablehlo.maximum %x, %0 : tensor<2xui8>
  %pair = stablehlo.tuple %0, %1 : tuple<tensor<2xui8>, tensor<2xui8>>
  %2 = stablehlo.get_tuple_element %pair[1] : (tuple<tensor<2xui8>, tensor<2xui8>>) -> tensor<2xui8>
  return %2 : tensor<2xui8>
}
