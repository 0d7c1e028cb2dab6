// RUN: irlab-opt %s --convert-to-llvm --split-input-file | FileCheck %s
// RUN: irlab-opt %s --convert-math-to-llvm=approximate-log1p --split-input-file | FileCheck %s --check-prefix=ASKED

// exp(x) - 1 and log(1 + x) are 0 for a small x.
// CHECK-LABEL: llvm.func @scalars
// CHECK-NEXT: llvm.call @expm1f(%arg0)
// CHECK-NEXT: llvm.call @log1p(%arg1)
// CHECK-NEXT: %[[WIDE:.*]] = llvm.fpext %arg2 : f16 to f32
// CHECK-NEXT: %[[RESULT:.*]] = llvm.call @log1pf(%[[WIDE]])
// CHECK-NEXT: llvm.fptrunc %[[RESULT]] : f32 to f16
// ASKED-LABEL: @scalars
// ASKED-NEXT: llvm.call @expm1f(%arg0)
// ASKED: llvm.intr.log(
func.func @scalars(%x: f32, %y: f64, %z: f16) -> (f32, f64, f16) {
  %a = math.expm1 %x : f32
  %b = math.log1p %y : f64
  %c = math.log1p %z : f16
  return %a, %b, %c : f32, f64, f16
}

// CHECK-LABEL: llvm.func @lanes
// CHECK-COUNT-4: llvm.call @expm1f
func.func @lanes(%x: vector<2x2xf32>) -> vector<2x2xf32> {
  %a = math.expm1 %x : vector<2x2xf32>
  return %a : vector<2x2xf32>
}

// CHECK-LABEL: llvm.func @allowed
// CHECK: %[[POWER:.*]] = llvm.intr.exp(%arg0) {fastmathFlags = #llvm.fastmath<afn>}
// CHECK-NEXT: %[[LESS:.*]] = llvm.fsub %[[POWER]]
// CHECK-NEXT: llvm.return %[[LESS]]
func.func @allowed(%x: f32) -> f32 {
  %a = math.expm1 %x fastmath<afn> : f32
  return %a : f32
}

// The lanes of a scalable vector cannot be listed, so the rounding of 1 + x is corrected.
// CHECK-LABEL: llvm.func @scalable
// CHECK: %[[U:.*]] = llvm.fadd
// CHECK: llvm.fdiv %arg0
// CHECK: llvm.select
// CHECK: %[[IS_ONE:.*]] = llvm.fcmp "oeq" %[[U]]
// CHECK-NEXT: llvm.select %[[IS_ONE]], %arg0
func.func @scalable(%x: vector<[4]xf32>) -> vector<[4]xf32> {
  %a = math.log1p %x : vector<[4]xf32>
  return %a : vector<[4]xf32>
}

// -----

// A call would be one of the function itself.
// CHECK-LABEL: llvm.func @expm1(
// CHECK-NOT: llvm.call
// CHECK: llvm.fdiv %arg0
func.func @expm1(%x: f64) -> f64 {
  %a = math.expm1 %x : f64
  return %a : f64
}
