// RUN: irlab-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: memref<2x3xf32>, %c: memref<2x3xf32>) {
  // expected-error @+1 {{to be 3, but found 2}}
  linalg.matmul ins(%a, %a : memref<2x3xf32>, memref<2x3xf32>) outs(%c : memref<2x3xf32>)
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>) {
  // expected-error @+1 {{pure tensor or buffer semantics}}
  linalg.copy ins(%t : tensor<4xf32>) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{non-invertible}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{to match the number of loops}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @+1 {{permutation}}
  linalg.transpose ins(%m : memref<4x4xf32>) outs(%m : memref<4x4xf32>) permutation = [0, 0]
  return
}

// -----

func.func @f(%in: memref<4xf32>, %w: memref<3xf32>) {
  // expected-error @+1 {{at least 5, but found 4}}
  linalg.conv_1d ins(%in, %w : memref<4xf32>, memref<3xf32>) outs(%w : memref<3xf32>)
  return
}

// -----

func.func @f(%t: tensor<7xf32>, %d: tensor<2x4xf32>) {
  // expected-error @+1 {{padding}}
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<7xf32> -> tensor<2x4xf32>
  return
}

// -----

func.func @f(%image: memref<1x4x1xf32>, %window: memref<2xf32>) {
  // expected-error @+1 {{dilation of 0}}
  linalg.pooling_nwc_sum {dilations = dense<0> : tensor<1xi64>}
    ins(%image, %window : memref<1x4x1xf32>, memref<2xf32>) outs(%image : memref<1x4x1xf32>)
  return
}
