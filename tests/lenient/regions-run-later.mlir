// RUN: irlab-opt %s --lenient --split-input-file --verify-diagnostics=only-expected --one-shot-bufferize=bufferize-function-boundaries | FileCheck %s

// The closure reads %t after the insertion, which therefore needs a copy.
// CHECK-LABEL: @closure
// CHECK: memref.copy
// CHECK-NEXT: memref.store
func.func @closure(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %get = foo.lambda {
    %old = tensor.extract %t[%i] : tensor<4xf32>
    foo.return %old
  }
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  foo.invoke %get
  return %new : tensor<4xf32>
}

// A call in a foreign region follows its function.
// CHECK-LABEL: @caller
// CHECK: func.call @callee(%{{.*}}) : (memref<4xf32
func.func private @callee(tensor<4xf32>)
func.func @caller(%t: tensor<4xf32>) {
  foo.task {
    func.call @callee(%t) : (tensor<4xf32>) -> ()
  }
  return
}

// -----

func.func private @kernel(tensor<4xf32>)
func.func @launch() {
  // expected-error @below {{`@kernel` cannot be bufferized, since `foo.launch` relies on its type}}
  foo.launch @kernel
  return
}
