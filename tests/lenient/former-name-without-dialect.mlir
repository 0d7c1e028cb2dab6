// RUN: irlab-opt %s --lenient --verify-diagnostics | FileCheck %s

// CHECK: %[[Y:.*]] = mulf %arg0, %arg0 : f32
// CHECK-NEXT: return %[[Y]]
func.func @f(%x: f32) -> f32 {
  // expected-warning @below {{is from another version of MLIR, so it is kept as text}}
  %y = mulf %x, %x : f32
  return %y : f32
}
