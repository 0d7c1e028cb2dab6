// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s

// CHECK-LABEL: @forms(
// CHECK-NEXT: %0 = math.erf %arg0 fastmath<afn> : f32
// CHECK-NEXT: %1 = math.fpowi %arg1, %arg2 : vector<2xf64>, vector<2xi8>
// CHECK-NEXT: %sin, %cos = math.sincos %arg0 : f32
// CHECK-NEXT: %2 = math.clampf %arg0 to [%0, %cos] : f32
// CHECK-NEXT: %3 = math.isnan %arg1 : vector<2xf64>
// CHECK-NEXT: %4 = math.fma %arg0, %arg0, %2 : f32
// CHECK-NEXT: %5 = math.ctpop %arg2 : vector<2xi8>
// CHECK-NEXT: return
func.func @forms(%x: f32, %v: vector<2xf64>, %n: vector<2xi8>) {
  %0 = math.erf %x fastmath<afn> : f32
  %1 = math.fpowi %v, %n : vector<2xf64>, vector<2xi8>
  %2:2 = math.sincos %x : f32
  %3 = math.clampf %x to [%0, %2#1] : f32
  %4 = math.isnan %v : vector<2xf64>
  %5 = math.fma %x, %x, %3 : f32
  %6 = math.ctpop %n : vector<2xi8>
  return
}
