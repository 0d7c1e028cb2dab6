// RUN: not irlab-opt %s --split-input-file --transform-interpreter 2>&1 | FileCheck %s

// An option that is not carried out is never passed over in silence.

// CHECK: error: failed to tile and fuse `linalg.abs`, since a reshape lies before a producer
func.func @reshape(%a: tensor<2x4xf32>, %out: tensor<8xf32>) -> tensor<8xf32> {
  %e = linalg.exp ins(%a : tensor<2x4xf32>) outs(%a : tensor<2x4xf32>) -> tensor<2x4xf32>
  %flat = tensor.collapse_shape %e [[0, 1]] : tensor<2x4xf32> into tensor<8xf32>
  %r = linalg.abs ins(%flat : tensor<8xf32>) outs(%out : tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.abs"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.fuse %op tile_sizes [4] {apply_cleanup}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK: warning: `transpose_paddings` has no effect
func.func @transposed(%a: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.exp ins(%a : tensor<2x3xf32>) outs(%a : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %padded, %pad, %copy = transform.structured.pad %op {transpose_paddings = [[1, 0]]}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
