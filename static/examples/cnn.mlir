// Tells a vertical edge from a horizontal one: a
// convolution, a ReLU, pooling and a dense layer. The
// first pass fills in the shapes. "Run" gives the two
// scores, and "Lower to LLVM" goes through linalg.
func.func @main() -> tensor<1x1x2xf32> {
  %pixels = "tosa.const"() <{values = dense<[[0.0, 0.0, 1.0, 1.0, 1.0],
                                            [0.0, 0.0, 1.0, 1.0, 1.0],
                                            [0.0, 0.0, 1.0, 1.0, 1.0],
                                            [0.0, 0.0, 1.0, 1.0, 1.0],
                                            [0.0, 0.0, 1.0, 1.0, 1.0]]> : tensor<5x5xf32>}> : () -> tensor<5x5xf32>
  %nhwc = tosa.const_shape {values = dense<[1, 5, 5, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %image = tosa.reshape %pixels, %nhwc : (tensor<5x5xf32>, !tosa.shape<4>) -> tensor<1x5x5x1xf32>

  %filters = "tosa.const"() <{values = dense<[[[[-1.0], [1.0]], [[-1.0], [1.0]]],
                                             [[[-1.0], [-1.0]], [[1.0], [1.0]]]]> : tensor<2x2x2x1xf32>}> : () -> tensor<2x2x2x1xf32>
  %bias = "tosa.const"() <{values = dense<-0.5> : tensor<2xf32>}> : () -> tensor<2xf32>
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %edges = tosa.conv2d %image, %filters, %bias, %zero, %zero
      {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x5x5x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x?x?x2xf32>
  %relu = tosa.clamp %edges {min_val = 0.0 : f32, max_val = 6.0 : f32} : (tensor<1x?x?x2xf32>) -> tensor<1x?x?x2xf32>
  %pooled = tosa.max_pool2d %relu {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
      : (tensor<1x?x?x2xf32>) -> tensor<1x?x?x2xf32>

  %row = tosa.const_shape {values = dense<[1, 1, 8]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %features = tosa.reshape %pooled, %row : (tensor<1x?x?x2xf32>, !tosa.shape<3>) -> tensor<1x1x8xf32>
  %weights = "tosa.const"() <{values = dense<[[[1.0, 0.0], [0.0, 1.0], [1.0, 0.0], [0.0, 1.0],
                                              [1.0, 0.0], [0.0, 1.0], [1.0, 0.0], [0.0, 1.0]]]> : tensor<1x8x2xf32>}> : () -> tensor<1x8x2xf32>
  %scores = tosa.matmul %features, %weights, %zero, %zero
      : (tensor<1x1x8xf32>, tensor<1x8x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x2xf32>
  return %scores : tensor<1x1x2xf32>
}
