// RUN: irlab-opt %s --inline --stablehlo-aggressive-simplification | FileCheck %s
// RUN: irlab-opt %s --stablehlo-aggressive-folder | FileCheck %s --check-prefix=FOLD

// CHECK-LABEL: @zeros
// CHECK: %[[SUM:.*]] = stablehlo.add %arg1
// CHECK-NEXT: return %arg0, %[[SUM]], %arg1
func.func @zeros(%i: tensor<2xi32>, %f: tensor<2xf32>) -> (tensor<2xi32>, tensor<2xf32>, tensor<2xf32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %zeros = stablehlo.broadcast_in_dim %zero, dims = [] : (tensor<i32>) -> tensor<2xi32>
  %0 = stablehlo.add %zeros, %i : tensor<2xi32>
  // The sum of -0.0 and 0.0 is not -0.0.
  %positive = stablehlo.constant dense<0.0> : tensor<2xf32>
  %1 = stablehlo.add %f, %positive : tensor<2xf32>
  %2 = stablehlo.subtract %f, %positive : tensor<2xf32>
  return %0, %1, %2 : tensor<2xi32>, tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @chains
// CHECK-NEXT: stablehlo.slice %arg0 [2:3, 1:6:4]
// CHECK-NEXT: return
func.func @chains(%x: tensor<3x8xi32>) -> tensor<1x2xi32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<3x8xi32>) -> tensor<8x3xi32>
  %1 = stablehlo.transpose %0, dims = [1, 0] : (tensor<8x3xi32>) -> tensor<3x8xi32>
  %far = stablehlo.constant dense<9> : tensor<i32>
  %2 = stablehlo.dynamic_slice %1, %far, %far, sizes = [1, 8] : (tensor<3x8xi32>, tensor<i32>, tensor<i32>) -> tensor<1x8xi32>
  %3 = stablehlo.slice %2 [0:1, 1:8:4] : (tensor<1x8xi32>) -> tensor<1x2xi32>
  return %3 : tensor<1x2xi32>
}

// An index out of range takes the last branch.
// CHECK-LABEL: @branch
// CHECK-NEXT: stablehlo.negate
// CHECK-NEXT: return
func.func @branch(%x: tensor<i32>) -> tensor<i32> {
  %index = stablehlo.constant dense<-1> : tensor<i32>
  %0 = "stablehlo.case"(%index) ({
    stablehlo.return %x : tensor<i32>
  }, {
    %negated = func.call @negate(%x) : (tensor<i32>) -> tensor<i32>
    stablehlo.return %negated : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}

func.func private @negate(%x: tensor<i32>) -> tensor<i32> {
  %0 = stablehlo.negate %x : tensor<i32>
  return %0 : tensor<i32>
}

// FOLD-LABEL: @constants
// FOLD-NEXT: stablehlo.constant dense<[100, 200, 255]> : tensor<3xui8>
// FOLD-NEXT: return
func.func @constants() -> tensor<3xui8> {
  %0 = stablehlo.iota dim = 0 : tensor<3xui8>
  %1 = stablehlo.reverse %0, dims = [0] : tensor<3xui8>
  %2 = stablehlo.constant dense<200> : tensor<3xui8>
  %3 = stablehlo.divide %2, %1 : tensor<3xui8>
  return %3 : tensor<3xui8>
}

// CHECK-LABEL: @known_sizes
// CHECK: "stablehlo.gather"
// CHECK-SAME: slice_sizes = array<i64: 2>
// CHECK: stablehlo.convolution
// CHECK-SAME: pad = {{\[\[}}1, 0]]
func.func @known_sizes(%x: tensor<4xf32>, %start: tensor<i32>, %image: tensor<1x1x2xf32>) -> (tensor<2xf32>, tensor<1x1x2xf32>) {
  %size = stablehlo.constant dense<2> : tensor<1xi32>
  %0 = "stablehlo.dynamic_gather"(%x, %start, %size) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], start_index_map = [0]>}>
      : (tensor<4xf32>, tensor<i32>, tensor<1xi32>) -> tensor<2xf32>
  %edges = stablehlo.constant dense<[[1, 0]]> : tensor<1x2xi32>
  %1 = "stablehlo.dynamic_conv"(%image, %image, %edges) <{batch_group_count = 1 : i64, feature_group_count = 1 : i64,
      dimension_numbers = #stablehlo.conv<[b, f, 0]x[o, i, 0]->[b, f, 0]>}>
      : (tensor<1x1x2xf32>, tensor<1x1x2xf32>, tensor<1x2xi32>) -> tensor<1x1x2xf32>
  return %0, %1 : tensor<2xf32>, tensor<1x1x2xf32>
}
