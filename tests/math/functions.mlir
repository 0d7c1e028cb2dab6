// RUN: irlab-opt %s --math-uplift-to-fma | FileCheck %s --check-prefix=FMA
// RUN: irlab-opt %s --convert-math-to-funcs=convert-ctlz | FileCheck %s
// RUN: irlab-opt %s --convert-math-to-funcs=convert-ctlz --run=powers --args=3 | FileCheck %s --check-prefix=VALUES

// FMA-LABEL: @products(
// FMA: math.fma %arg0, %arg0, %arg1 fastmath<contract>
// FMA-NOT: math.fma
func.func @products(%x: f32, %y: f32) -> (f32, f32) {
  %square = arith.mulf %x, %x fastmath<contract> : f32
  %fused = arith.addf %square, %y fastmath<contract> : f32
  %rounded = arith.addf %square, %y : f32
  return %fused, %rounded : f32, f32
}

// CHECK-LABEL: @powers(
// CHECK: call @__mlir_math_ipowi_i32
// CHECK: call @__mlir_math_fpowi_f32_i32
// CHECK: call @__mlir_math_ctlz_i32
// VALUES: -8 : i32
// VALUES-NEXT: 1.250000e-01 : f32
// VALUES-NEXT: 30 : i32
func.func @powers(%n: i32) -> (i32, f32, i32) {
  %base = arith.constant -2 : i32
  %half = arith.constant 0.5 : f32
  %a = math.ipowi %base, %n : i32
  %b = math.fpowi %half, %n : f32, i32
  %c = math.ctlz %n : i32
  return %a, %b, %c : i32, f32, i32
}
