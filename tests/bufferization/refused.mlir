// RUN: irlab-opt %s --one-shot-bufferize=bufferize-function-boundaries --split-input-file --verify-diagnostics

func.func @f(%t: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{op was not bufferized}}
  %0 = arith.negf %t : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

func.func @f(%t: tensor<4xf32>, %u: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
    // expected-error @+2 {{cannot avoid RaW conflict}}
  // expected-note @+1 {{this has to write in place}}
  %0 = bufferization.materialize_in_destination %t in %u : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  // expected-note @+1 {{the old elements are read here}}
  return %0, %u : tensor<4xf32>, tensor<4xf32>
}
