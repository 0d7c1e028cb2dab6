// RUN: irlab-opt %s --one-shot-bufferize=bufferize-function-boundaries | FileCheck %s

func.func private @through_block(%t: tensor<4xi32>) -> tensor<4xi32> {
  %r = scf.execute_region -> tensor<4xi32> {
    cf.br ^next(%t : tensor<4xi32>)
  ^next(%same: tensor<4xi32>):
    scf.yield %same : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}

// The result of the call is its argument, so the insertion must not overwrite that.
// CHECK-LABEL: @caller
// CHECK: memref.copy
// CHECK: memref.store
// CHECK: memref.load
func.func @caller(%t: tensor<4xi32>, %x: i32, %i: index) -> (i32, tensor<4xi32>) {
  %r = call @through_block(%t) : (tensor<4xi32>) -> tensor<4xi32>
  %new = tensor.insert %x into %t[%i] : tensor<4xi32>
  %old = tensor.extract %r[%i] : tensor<4xi32>
  return %old, %new : i32, tensor<4xi32>
}
