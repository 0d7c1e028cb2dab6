// RUN: irlab-opt %s --split-input-file --transform-interpreter --canonicalize --check-meaning | FileCheck %s

// Padding makes the sizes multiples of 4.
// CHECK-LABEL: @padded
// CHECK: linalg.matmul ins({{.*}} : tensor<8x4xi32>, tensor<4x8xi32>)
// CHECK: tensor.extract_slice {{.*}} to tensor<5x7xi32>
func.func @padded(%a: tensor<5x3xi32>, %b: tensor<3x7xi32>, %c: tensor<5x7xi32>) -> tensor<5x7xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x3xi32>, tensor<3x7xi32>) outs(%c : tensor<5x7xi32>) -> tensor<5x7xi32>
  return %r : tensor<5x7xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %padded, %pad, %copy = transform.structured.pad %op pad_to_multiple_of [4, 4, 4]
      {padding_values = [0 : i32, 0 : i32, 0 : i32], padding_dimensions = [0, 1, 2]}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// Packing stores each tile together.
// CHECK-LABEL: @packed
// CHECK: linalg.pack {{.*}} -> tensor<3x2x2x4xi32>
// CHECK: linalg.generic
// CHECK: linalg.unpack
func.func @packed(%a: tensor<5x3xi32>, %b: tensor<3x7xi32>, %c: tensor<5x7xi32>) -> tensor<5x7xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x3xi32>, tensor<3x7xi32>) outs(%c : tensor<5x7xi32>) -> tensor<5x7xi32>
  return %r : tensor<5x7xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %packed = transform.structured.pack %op packed_sizes = [2, 4, 0]
      : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
