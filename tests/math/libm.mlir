// RUN: irlab-opt %s --convert-math-to-libm | FileCheck %s

// CHECK-DAG: func.func private @erff(f32) -> f32 attributes {llvm.readnone}
// CHECK-DAG: func.func private @cbrt(f64) -> f64
// CHECK-LABEL: @calls
// CHECK: vector.extract %arg0[0]
// CHECK-NEXT: arith.extf
// CHECK-NEXT: call @erff
// CHECK: call @erff
// CHECK: call @cbrt(%arg1)
func.func @calls(%v: vector<2xf16>, %x: f64) -> (vector<2xf16>, f64) {
  %e = math.erf %v : vector<2xf16>
  %r = math.cbrt %x : f64
  return %e, %r : vector<2xf16>, f64
}
