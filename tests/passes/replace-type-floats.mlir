// RUN: irlab-opt %s --replace-type='from=f64 to=f8E4M3FN' --split-input-file --verify-diagnostics
// RUN: not irlab-opt %s --replace-type='from=i32 to=f32' --split-input-file 2>&1 | FileCheck %s

// expected-error @below {{does not fit}}
%tiny = arith.constant 1.0e-300 : f64

// -----

// This type has no infinity.
// expected-error @below {{does not fit}}
%infinite = arith.constant 0x7FF0000000000000 : f64

// -----

// CHECK: the constant `16777217 : i32` does not fit
%odd = arith.constant 16777217 : i32
