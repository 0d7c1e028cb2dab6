// From tensors to buffers, loops, branches and the
// llvm dialect. A click on a pass shows each stage,
// and "LLVM IR" the end of the way.
func.func @matmul(%a: tensor<4x8xf32>, %b: tensor<8x2xf32>, %c: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %product = linalg.matmul ins(%a, %b : tensor<4x8xf32>, tensor<8x2xf32>)
                           outs(%c : tensor<4x2xf32>) -> tensor<4x2xf32>
  return %product : tensor<4x2xf32>
}
