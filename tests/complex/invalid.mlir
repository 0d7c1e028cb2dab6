// RUN: irlab-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{two numbers of the element type}}
%0 = complex.constant [1.0 : f32, 2.0 : f64] : complex<f32>

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @+1 {{bitwidths do not match}}
  %0 = complex.bitcast %z : complex<f32> to i32
  return
}
