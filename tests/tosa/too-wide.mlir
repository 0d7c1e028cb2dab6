// RUN: irlab-opt %s --split-input-file --verify-diagnostics --tosa-to-linalg

// The limits at which these ops saturate are known only up to 64 bits.

func.func @negate(%x: tensor<2xi128>, %zero: tensor<1xi128>) -> tensor<2xi128> {
  // expected-error @+1 {{failed to legalize}}
  %0 = tosa.negate %x, %zero, %zero : (tensor<2xi128>, tensor<1xi128>, tensor<1xi128>) -> tensor<2xi128>
  return %0 : tensor<2xi128>
}

// -----

func.func @cast(%x: tensor<2xf32>) -> tensor<2xi128> {
  // expected-error @+1 {{failed to legalize}}
  %0 = tosa.cast %x : (tensor<2xf32>) -> tensor<2xi128>
  return %0 : tensor<2xi128>
}
