// RUN: irlab-opt %s --split-input-file --transform-interpreter --canonicalize --check-meaning | FileCheck %s

// Vectors that are too large are masked.
// CHECK-LABEL: @masked
// CHECK: vector.mask {{.*}} vector.transfer_read
// CHECK: vector.multi_reduction <add>{{.*}} vector<8x8x4xi32> to vector<8x8xi32>
func.func @masked(%a: tensor<5x3xi32>, %b: tensor<3x7xi32>, %c: tensor<5x7xi32>) -> tensor<5x7xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x3xi32>, tensor<3x7xi32>) outs(%c : tensor<5x7xi32>) -> tensor<5x7xi32>
  return %r : tensor<5x7xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %op vector_sizes [8, 8, 4] : !transform.any_op
    transform.yield
  }
}

// -----

// A product and a sum become a contraction.
// CHECK-LABEL: @whole
// CHECK: vector.contract {{.*}} into vector<5x7xi32>
// CHECK-NOT: linalg.matmul
func.func @whole(%a: tensor<5x3xi32>, %b: tensor<3x7xi32>, %c: tensor<5x7xi32>) -> tensor<5x7xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x3xi32>, tensor<3x7xi32>) outs(%c : tensor<5x7xi32>) -> tensor<5x7xi32>
  return %r : tensor<5x7xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.vectorize_children_and_apply_patterns %op
      : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
