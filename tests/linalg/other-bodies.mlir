// RUN: irlab-opt %s --split-input-file --verify-diagnostics --canonicalize | FileCheck %s

// The custom form has no body, so a named op with another one is printed in generic form.
// CHECK-LABEL: @tropical
// CHECK: "linalg.matmul"
// CHECK: arith.minimumf
func.func @tropical(%a: memref<2x2xf32>, %b: memref<2x2xf32>, %c: memref<2x2xf32>) {
  "linalg.matmul"(%a, %b, %c) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    %0 = arith.addf %x, %y : f32
    %1 = arith.minimumf %z, %0 : f32
    linalg.yield %1 : f32
  }) : (memref<2x2xf32>, memref<2x2xf32>, memref<2x2xf32>) -> ()
  return
}

// CHECK-LABEL: @swapped
// CHECK-NEXT: linalg.add ins
// CHECK-NEXT: "linalg.sub"
func.func @swapped(%a: memref<2xf32>, %b: memref<2xf32>, %c: memref<2xf32>) {
  "linalg.add"(%a, %b, %c) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    %0 = arith.addf %y, %x : f32
    linalg.yield %0 : f32
  }) : (memref<2xf32>, memref<2xf32>, memref<2xf32>) -> ()
  "linalg.sub"(%a, %b, %c) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    %0 = arith.subf %y, %x : f32
    linalg.yield %0 : f32
  }) : (memref<2xf32>, memref<2xf32>, memref<2xf32>) -> ()
  return
}

// A copy of a buffer to itself goes, but not one that negates.
// CHECK-LABEL: @negating_copy
// CHECK: arith.negf
func.func @negating_copy(%a: memref<2xf32>) {
  "linalg.copy"(%a, %a) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %z: f32):
    %0 = arith.negf %x : f32
    linalg.yield %0 : f32
  }) : (memref<2xf32>, memref<2xf32>) -> ()
  return
}

// Folded and hoisted constants leave the body the usual one.
// CHECK-LABEL: @folded
// CHECK: linalg.fill_rng_2d ins
// CHECK: linalg.reciprocal ins
func.func @folded(%min: f64, %max: f64, %seed: i32, %m: memref<4x4xf32>) {
  linalg.fill_rng_2d ins(%min, %max, %seed : f64, f64, i32) outs(%m : memref<4x4xf32>)
  linalg.reciprocal ins(%m : memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  return
}

// -----

func.func @adding_fill(%v: f32, %m: memref<2xf32>) {
  // expected-error @below {{expects its body to do nothing but yield its input}}
  "linalg.fill"(%v, %m) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %z: f32):
    %0 = arith.addf %x, %z : f32
    linalg.yield %0 : f32
  }) : (f32, memref<2xf32>) -> ()
  return
}
