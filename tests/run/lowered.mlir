// RUN: irlab-opt %s --run=double --args='dense<[1, 2]> : tensor<2xi8>' | FileCheck %s
// RUN: irlab-opt %s --run=double --args='dense<[1, 2]> : tensor<2xi8>' --convert-elementwise-to-linalg \
// RUN:   --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops --convert-scf-to-cf \
// RUN:   --convert-to-llvm | FileCheck %s

// Arguments and results follow the signature of the input.
// CHECK: dense<[2, 4]> : tensor<2xi8>
func.func @double(%t: tensor<?xi8>) -> tensor<?xi8> {
  %twice = arith.addi %t, %t : tensor<?xi8>
  return %twice : tensor<?xi8>
}
