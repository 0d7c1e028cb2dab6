// RUN: irlab-opt %s --canonicalize | FileCheck %s
// Rewrites that mlir-opt makes, and that would change what the program computes.

// Rounding to f32 first can move a value onto a tie of bf16.
// CHECK-LABEL: @rounded_twice
// CHECK: arith.sitofp %arg0 : i64 to f32
// CHECK: arith.truncf
func.func @rounded_twice(%x: i64) -> bf16 {
  %0 = arith.sitofp %x : i64 to f32
  %1 = arith.truncf %0 : f32 to bf16
  return %1 : bf16
}

// Only the second truncation is known to lose nothing.
// CHECK-LABEL: @flag_of_one_truncation
// CHECK-NEXT: arith.trunci %arg0 : i64 to i8
func.func @flag_of_one_truncation(%x: i64) -> i8 {
  %0 = arith.trunci %x : i64 to i32
  %1 = arith.trunci %0 overflow<nuw> : i32 to i8
  return %1 : i8
}

// For x = 10 neither step wraps, but adding -3 as an unsigned number does.
// CHECK-LABEL: @unsigned_step_back
// CHECK: arith.addi %arg0, %c-3_i8 : i8
func.func @unsigned_step_back(%x: i8) -> i8 {
  %five = arith.constant 5 : i8
  %two = arith.constant 2 : i8
  %0 = arith.subi %x, %five overflow<nuw> : i8
  %1 = arith.addi %0, %two overflow<nuw> : i8
  return %1 : i8
}
