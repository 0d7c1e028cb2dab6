// RUN: irlab-opt %s --canonicalize --run | FileCheck %s

// A loop may yield a tensor of other sizes than it started from.
// CHECK: 8 : index
func.func @main() -> index {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %pair = arith.constant dense<1> : tensor<2xi8>
  %start = tensor.cast %pair : tensor<2xi8> to tensor<?xi8>
  %end = scf.for %i = %zero to %two step %one iter_args(%t = %start) -> tensor<?xi8> {
    %twice = tensor.concat dim(0) %t, %t : (tensor<?xi8>, tensor<?xi8>) -> tensor<?xi8>
    scf.yield %twice : tensor<?xi8>
  }
  %size = tensor.dim %end, %zero : tensor<?xi8>
  return %size : index
}
