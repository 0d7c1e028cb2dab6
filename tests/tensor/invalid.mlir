// RUN: irlab-opt %s --split-input-file --verify-diagnostics

func.func @f(%t: tensor<3xf32>) {
  // expected-error @+1 {{cast incompatible}}
  %0 = tensor.cast %t : tensor<3xf32> to tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{1 dynamic dimension}}
  %0 = tensor.empty() : tensor<?x2xf32>
  return
}

// -----

func.func @f(%t: tensor<3x3xf32>, %i: index) {
  // expected-error @+1 {{incorrect number of indices}}
  %0 = tensor.extract %t[%i] : tensor<3x3xf32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>) {
  // expected-error @+1 {{rank-reduced version}}
  %0 = tensor.extract_slice %t[0] [2] [1] : tensor<6xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>) {
  // expected-error @+1 {{bounds}}
  %0 = tensor.extract_slice %t[2] [3] [2] : tensor<6xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %b: tensor<2x4xf32>) {
  // expected-error @+1 {{non-concatenated dimension}}
  %0 = tensor.concat dim(0) %a, %b : (tensor<2x3xf32>, tensor<2x4xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>, %x: f32) {
  // expected-error @+1 {{does not match the inferred type}}
  %0 = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>, %s: tensor<2xindex>) {
  // expected-error @+1 {{same number of elements}}
  %0 = tensor.reshape %t(%s) : (tensor<6xf32>, tensor<2xindex>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>, %x: f32) {
  // expected-error @+1 {{does not fit in 64 bits}}
  %0 = tensor.pad %t low[9223372036854775807] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<5xf32>
  return
}
