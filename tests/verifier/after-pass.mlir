// RUN: not irlab-opt %s --convert-index-to-llvm 2>&1 | FileCheck %s --check-prefix=SYMBOL
// RUN: not irlab-opt %s '--pass-pipeline=builtin.module(func.func(one-shot-bufferize{bufferize-function-boundaries allow-unknown-ops}))' 2>&1 | FileCheck %s --check-prefix=CALL

// Once %s is lowered, %t is no affine symbol, though the store has not changed.
// SYMBOL: error: `affine.store` has an operand that cannot be used as a symbol
func.func @store(%m: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to 4 {
    %s = index.add %n, %n
    %t = arith.muli %s, %s : index
    affine.store %x, %m[symbol(%t)] : memref<?xf32>
  }
  return
}

// A pass on the callee alone changes its type, and the call is in another function.
// CALL: error: `func.call` has a type mismatch
func.func private @callee(tensor<4xf32>)
func.func @caller() {
  %t = tensor.empty() : tensor<4xf32>
  call @callee(%t) : (tensor<4xf32>) -> ()
  return
}
