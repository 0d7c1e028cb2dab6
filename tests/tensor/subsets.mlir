// RUN: irlab-opt %s --fold-tensor-subset-ops | FileCheck %s --check-prefix=FOLDED
// RUN: irlab-opt %s --loop-invariant-subset-hoisting | FileCheck %s

// FOLDED-LABEL: @read_of_a_slice(
// FOLDED-NOT: tensor.extract_slice
// FOLDED: vector.transfer_read %arg0[
func.func @read_of_a_slice(%t: tensor<16xf32>, %i: index, %pad: f32) -> vector<4xf32> {
  %part = tensor.extract_slice %t[3] [8] [1] : tensor<16xf32> to tensor<8xf32>
  %v = vector.transfer_read %part[%i], %pad {in_bounds = [true]} : tensor<8xf32>, vector<4xf32>
  return %v : vector<4xf32>
}

// CHECK-LABEL: @updated(
// CHECK: tensor.extract_slice %arg0[2] [4] [1]
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.addf
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: tensor.insert_slice
func.func @updated(%t: tensor<8xf32>, %n: index) -> tensor<8xf32> {
  %one = arith.constant 1 : index
  %r = scf.for %i = %one to %n step %one iter_args(%u = %t) -> tensor<8xf32> {
    %part = tensor.extract_slice %u[2] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %twice = arith.addf %part, %part : tensor<4xf32>
    %next = tensor.insert_slice %twice into %u[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// A lane past the end is the padding again in each iteration.
// CHECK-LABEL: @past_the_end(
// CHECK: scf.for
// CHECK-NEXT: vector.transfer_read
func.func @past_the_end(%t: tensor<3xf32>, %n: index, %pad: f32) -> tensor<3xf32> {
  %one = arith.constant 1 : index
  %r = scf.for %i = %one to %n step %one iter_args(%u = %t) -> tensor<3xf32> {
    %v = vector.transfer_read %u[%one], %pad : tensor<3xf32>, vector<4xf32>
    %turned = vector.shuffle %v, %v [3, 2, 1, 0] : vector<4xf32>, vector<4xf32>
    %next = vector.transfer_write %turned, %u[%one] : vector<4xf32>, tensor<3xf32>
    scf.yield %next : tensor<3xf32>
  }
  return %r : tensor<3xf32>
}

// Where the loop does not run, the tensor need not have this part.
// CHECK-LABEL: @may_not_run(
// CHECK: scf.if
// CHECK-NEXT: tensor.extract_slice
func.func @may_not_run(%t: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %one = arith.constant 1 : index
  %r = scf.for %i = %one to %n step %one iter_args(%u = %t) -> tensor<?xf32> {
    %part = tensor.extract_slice %u[2] [4] [1] : tensor<?xf32> to tensor<4xf32>
    %twice = arith.addf %part, %part : tensor<4xf32>
    %next = tensor.insert_slice %twice into %u[2] [4] [1] : tensor<4xf32> into tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}
