// Causal self-attention over 4 tokens, in the ops
// that JAX prints. "Run" computes it, "Graphs" shows
// its shapes, and "Lower to LLVM" takes it through
// linalg.
func.func @main() -> tensor<4x2xf32> {
  %tokens = stablehlo.constant dense<[[1.0, 0.0, 0.5], [0.0, 1.0, 0.5], [1.0, 1.0, 0.0], [0.5, -1.0, 1.0]]> : tensor<4x3xf32>
  %wq = stablehlo.constant dense<[[1.0, 0.0], [0.0, 1.0], [0.5, 0.5]]> : tensor<3x2xf32>
  %wk = stablehlo.constant dense<[[0.0, 1.0], [1.0, 0.0], [0.5, -0.5]]> : tensor<3x2xf32>
  %wv = stablehlo.constant dense<[[2.0, 0.0], [0.0, 2.0], [1.0, 1.0]]> : tensor<3x2xf32>
  %q = stablehlo.dot_general %tokens, %wq, contracting_dims = [1] x [0] : (tensor<4x3xf32>, tensor<3x2xf32>) -> tensor<4x2xf32>
  %k = stablehlo.dot_general %tokens, %wk, contracting_dims = [1] x [0] : (tensor<4x3xf32>, tensor<3x2xf32>) -> tensor<4x2xf32>
  %v = stablehlo.dot_general %tokens, %wv, contracting_dims = [1] x [0] : (tensor<4x3xf32>, tensor<3x2xf32>) -> tensor<4x2xf32>

  %kt = stablehlo.transpose %k, dims = [1, 0] : (tensor<4x2xf32>) -> tensor<2x4xf32>
  %products = stablehlo.dot_general %q, %kt, contracting_dims = [1] x [0] : (tensor<4x2xf32>, tensor<2x4xf32>) -> tensor<4x4xf32>
  %scale = stablehlo.constant dense<0.707106769> : tensor<f32>
  %scales = stablehlo.broadcast_in_dim %scale, dims = [] : (tensor<f32>) -> tensor<4x4xf32>
  %scores = stablehlo.multiply %products, %scales : tensor<4x4xf32>

  // A token sees only itself and those before it.
  %row = stablehlo.iota dim = 0 : tensor<4x4xi32>
  %column = stablehlo.iota dim = 1 : tensor<4x4xi32>
  %visible = stablehlo.compare GE, %row, %column, SIGNED : (tensor<4x4xi32>, tensor<4x4xi32>) -> tensor<4x4xi1>
  %never = stablehlo.constant dense<-1.0e9> : tensor<4x4xf32>
  %masked = stablehlo.select %visible, %scores, %never : tensor<4x4xi1>, tensor<4x4xf32>

  %shares = call @softmax(%masked) : (tensor<4x4xf32>) -> tensor<4x4xf32>
  %mixed = stablehlo.dot_general %shares, %v, contracting_dims = [1] x [0] : (tensor<4x4xf32>, tensor<4x2xf32>) -> tensor<4x2xf32>
  return %mixed : tensor<4x2xf32>
}

func.func private @softmax(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %powers = stablehlo.exponential %x : tensor<4x4xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %sums = stablehlo.reduce(%powers init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %kept = stablehlo.broadcast_in_dim %sums, dims = [0] : (tensor<4xf32>) -> tensor<4x1xf32>
  %totals = stablehlo.broadcast_in_dim %kept, dims = [0, 1] : (tensor<4x1xf32>) -> tensor<4x4xf32>
  %shares = stablehlo.divide %powers, %totals : tensor<4x4xf32>
  return %shares : tensor<4x4xf32>
}
