// RUN: irlab-opt %s --allow-unregistered-dialect | FileCheck %s
// RUN: not irlab-opt %s 2>&1 | FileCheck %s --check-prefix=STRICT

// CHECK: linalg.map { wave.clip } ins(
// STRICT: error: `wave.clip` is not an op that irlab knows
func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %mapped = linalg.map { wave.clip } ins(%a : tensor<4xf32>) outs(%b : tensor<4xf32>)
  return %mapped : tensor<4xf32>
}
