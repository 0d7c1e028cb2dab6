// RUN: irlab-opt %s --verify-diagnostics
// RUN: not irlab-opt %s 2>&1 | FileCheck %s

// A note that the test does not expect is no failure.
// CHECK: note:
func.func @f(%x: i64) -> i32 {
  // expected-error @below {{}}
  return %x : i64
}
