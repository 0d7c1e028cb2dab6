// RUN: not irlab-opt %s --split-input-file --transform-interpreter 2>&1 | FileCheck %s

// A consumed handle cannot be used.
// CHECK: error: {{.*}}invalidated
// CHECK: note: {{.*}}consume
func.func @stale(%a: tensor<5x3xi32>, %b: tensor<3x7xi32>, %c: tensor<5x7xi32>) -> tensor<5x7xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x3xi32>, tensor<3x7xi32>) outs(%c : tensor<5x7xi32>) -> tensor<5x7xi32>
  return %r : tensor<5x7xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.generalize %op
      : (!transform.any_op) -> !transform.any_op
    transform.annotate %op "late" : !transform.any_op
    transform.yield
  }
}

// -----

// A failure says which condition did not hold.
// CHECK: error: {{.*}}a vector size is smaller than its loop
func.func @small(%a: tensor<5x3xi32>, %b: tensor<3x7xi32>, %c: tensor<5x7xi32>) -> tensor<5x7xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x3xi32>, tensor<3x7xi32>) outs(%c : tensor<5x7xi32>) -> tensor<5x7xi32>
  return %r : tensor<5x7xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %op vector_sizes [2, 2, 2] : !transform.any_op
    transform.yield
  }
}
