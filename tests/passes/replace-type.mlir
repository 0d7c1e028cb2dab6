// RUN: irlab-opt %s --replace-type="from=f64 to=f32" --allow-unregistered-dialect --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// RUN: not irlab-opt %s --replace-type="from=f64 to=f16" --allow-unregistered-dialect 2>&1 | FileCheck %s --check-prefix=RANGE
// RUN: not irlab-opt %s --replace-type="from=i64 to=i8" --allow-unregistered-dialect --mlir-print-ir-after-failure 2>&1 | FileCheck %s --check-prefix=INVALID
// RUN: not irlab-opt %s --replace-type="from=f64 to=f3" 2>&1 | FileCheck %s --check-prefix=TYPE

// CHECK: @scale(%arg0: memref<?xf32> loc
// CHECK-NEXT: arith.constant 1.000000e-01 : f32
// CHECK-NEXT: arith.constant dense<[1.500000e+00, 1.000000e+10]> : tensor<2xf32>
// CHECK-NEXT: arith.constant dense<(1.000000e+00,2.000000e+00)> : tensor<complex<f32>>
// CHECK-NEXT: {a = distinct[0]<f32>, b = distinct[1]<f32>, c = distinct[0]<f32>, d = array<f32: 2.500000e+00>} : () -> () loc(fused<f32>["here"])
func.func @scale(%m: memref<?xf64>, %n: i32) {
  %tenth = arith.constant 0.1 : f64
  // RANGE: replace-type.mlir:14:{{.*}} cannot replace `f64` by `f16`: the constant `1.000000e+10 : f64` does not fit
  %list = arith.constant dense<[1.5, 1.0e10]> : tensor<2xf64>
  %complex = arith.constant dense<(1.0, 2.0)> : tensor<complex<f64>>
  "demo.op"() {a = distinct[7]<f64>, b = distinct[3]<f64>, c = distinct[7]<f64>, d = array<f64: 2.5>} : () -> () loc(fused<f64>["here"])
  // INVALID-DAG: replace-type.mlir:19:{{.*}} cannot replace `i64` by `i8`: `arith.extsi` {{.*}} the result must be wider
  // INVALID-DAG: arith.extsi %arg1 : i32 to i64
  %wide = arith.extsi %n : i32 to i64
  return
}

// TYPE: the option `to` of `replace-type` is not a type
