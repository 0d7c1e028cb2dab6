// RUN: irlab-opt %s --loop-invariant-code-motion | FileCheck %s

// A transfer checks only the upper ends, and the index may be negative where the loop does not run.
// CHECK: scf.for
// CHECK-NEXT: vector.transfer_read
func.func @f(%t: tensor<8xf32>, %n: index, %at: index, %start: vector<4xf32>, %pad: f32) -> vector<4xf32> {
  %one = arith.constant 1 : index
  %r = scf.for %i = %one to %n step %one iter_args(%sum = %start) -> vector<4xf32> {
    %v = vector.transfer_read %t[%at], %pad : tensor<8xf32>, vector<4xf32>
    %next = arith.addf %sum, %v : vector<4xf32>
    scf.yield %next : vector<4xf32>
  }
  return %r : vector<4xf32>
}
