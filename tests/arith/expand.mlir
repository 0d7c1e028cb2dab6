// RUN: irlab-opt %s --arith-expand="include-bf16 include-f4e2m1 include-f8e8m0" --inline --canonicalize --symbol-dce | FileCheck %s

// Each op is expanded in a function of its own, and then folded for some operands.
func.func private @divide(%a: i8, %b: i8) -> (i8, i8) {
  %up = arith.ceildivsi %a, %b : i8
  %down = arith.floordivsi %a, %b : i8
  return %up, %down : i8, i8
}

// CHECK-LABEL: @quotients
// CHECK: return %c-3_i8, %c-4_i8
func.func @quotients() -> (i8, i8) {
  %a = arith.constant -7 : i8
  %b = arith.constant 2 : i8
  %r:2 = call @divide(%a, %b) : (i8, i8) -> (i8, i8)
  return %r#0, %r#1 : i8, i8
}

func.func private @greater(%a: f32, %b: f32) -> f32 {
  %r = arith.maximumf %a, %b : f32
  return %r : f32
}

// CHECK-LABEL: @zeros
// CHECK-NEXT: arith.constant 0.000000e+00
func.func @zeros() -> f32 {
  %a = arith.constant 0.0 : f32
  %b = arith.constant -0.0 : f32
  %r = call @greater(%a, %b) : (f32, f32) -> f32
  return %r : f32
}

func.func private @narrow(%a: f32, %b: f32) -> (f4E2M1FN, f8E8M0FNU, bf16) {
  %x = arith.truncf %a : f32 to f4E2M1FN
  %y = arith.truncf %b : f32 to f8E8M0FNU
  %z = arith.truncf %b : f32 to bf16
  return %x, %y, %z : f4E2M1FN, f8E8M0FNU, bf16
}

// CHECK-LABEL: @nearest
// CHECK-DAG: arith.constant -5.000000e-01 : f4E2M1FN
// CHECK-DAG: arith.constant 8.000000e+00 : f8E8M0FNU
// CHECK-DAG: arith.constant 7.000000e+00 : bf16
func.func @nearest() -> (f4E2M1FN, f8E8M0FNU, bf16) {
  %a = arith.constant -0.4 : f32
  %b = arith.constant 6.999 : f32
  %r:3 = call @narrow(%a, %b) : (f32, f32) -> (f4E2M1FN, f8E8M0FNU, bf16)
  return %r#0, %r#1, %r#2 : f4E2M1FN, f8E8M0FNU, bf16
}
