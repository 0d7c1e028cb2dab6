// RUN: irlab-opt %s --irdl-file=%S/../../static/examples/toy.irdl --split-input-file --verify-diagnostics --infer-shapes | FileCheck %s

// A user that is not of the dialect keeps the type that it had.
// CHECK:      %0 = toy.transpose(%arg0 : tensor<2x?xf64>) to tensor<?x2xf64>
// CHECK-NEXT: %1 = toy.cast %0 : tensor<?x2xf64> to tensor<*xf64>
// CHECK-NEXT: return %1
func.func @builtin_user(%x: tensor<2x?xf64>) -> tensor<*xf64> {
  %0 = toy.transpose(%x : tensor<2x?xf64>) to tensor<*xf64>
  return %0 : tensor<*xf64>
}

// -----

toy.func @wrong_shape(%x: tensor<2x3xf64>) {
  // expected-error @+1 {{needs the shape [3, 2], which `tensor<2x3xf64>` does not have}}
  %0 = toy.transpose(%x : tensor<2x3xf64>) to tensor<2x3xf64>
  toy.return
}

// -----

toy.func @shapes_that_clash_once_known(%x: tensor<2x3xf64>) {
  %0 = toy.transpose(%x : tensor<2x3xf64>) to tensor<*xf64>
  // expected-error @+1 {{needs the shape}}
  %1 = toy.add %0, %x : (tensor<*xf64>, tensor<2x3xf64>) -> tensor<*xf64>
  toy.return
}

// -----

toy.func @returns_nothing() -> tensor<*xf64> {
  // expected-error @+1 {{has 0 operands, but the enclosing function returns 1}}
  toy.return
}

// -----

toy.func @calls_nothing() {
  // expected-error @+1 {{does not reference a valid function}}
  toy.generic_call @absent() : () -> ()
  toy.return
}

// -----

toy.func @other_element(%x: tensor<2xf64>, %y: tensor<2xf32>) {
  // expected-error @+1 {{argument #1 is `tensor<2xf64>`, but the callee takes `tensor<2xf32>`}}
  toy.generic_call @other_element(%x, %x) : (tensor<2xf64>, tensor<2xf64>) -> ()
  toy.return
}
