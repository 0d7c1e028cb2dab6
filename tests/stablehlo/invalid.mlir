// RUN: irlab-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{incompatible with the inferred shape [3, 2]}}
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  // expected-error @+1 {{cannot broadcast a dimension of size 3 to 4}}
  %1 = stablehlo.broadcast_in_dim %x, dims = [0, 1] : (tensor<2x3xf32>) -> tensor<2x4xf32>
  // expected-error @+1 {{contracting dimension sizes [3] and [2], which must match}}
  %2 = stablehlo.dot %x, %x : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  // expected-error @+1 {{has the range 1:4, which does not lie within [2, 3]}}
  %3 = stablehlo.slice %x [0:2, 1:4] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  // expected-error @+1 {{has the dimension 1 twice}}
  %4 = stablehlo.reverse %x, dims = [1, 1] : tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<5x3xf32>, %i: tensor<4x2xi32>) {
  // expected-error @+1 {{has index vectors of length 2, but maps 1 dimension}}
  %0 = "stablehlo.gather"(%x, %i) {slice_sizes = array<i64: 1, 3>, dimension_numbers = #stablehlo.gather<
      offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<5x3xf32>, tensor<4x2xi32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf64>, %zero: tensor<f32>) {
  // expected-error @+1 {{cannot be promoted}}
  %0 = stablehlo.reduce(%x init: %zero) across dimensions = [0] : (tensor<4xf64>, tensor<f32>) -> tensor<f32>
    reducer(%a: tensor<f32>, %b: tensor<f32>) {
      stablehlo.return %a : tensor<f32>
    }
  return
}

// -----

// expected-error @+1 {{each once}}
module attributes {x.layout = #stablehlo.conv<[b, 1, f]x[0, i, o]->[b, 0, f]>} {}
