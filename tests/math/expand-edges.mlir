// RUN: irlab-opt %s --math-expand-ops --run=powf --args='dense<[-2.0, -2.0, -2.0, 0.0, -1.0, 0xFF800000]> : vector<6xf32>, dense<[1.0, 2.0, 1.5, 0.0, 0x7F800000, 3.0]> : vector<6xf32>' | FileCheck %s --check-prefix=POWF
// RUN: irlab-opt %s --math-expand-ops --run=fpowi --args='-1.0, 16777217, 2.0' | FileCheck %s --check-prefix=FPOWI
// RUN: irlab-opt %s --math-expand-ops --run=rounding --args='dense<[-0.5, 0x3EFFFFFF, 2.5, 1.0e30]> : vector<4xf32>' | FileCheck %s --check-prefix=ROUNDING
// RUN: irlab-opt %s --math-expand-ops --run=small --args=-1.0e-10 | FileCheck %s --check-prefix=SMALL
// RUN: irlab-opt %s --math-expand-ops --run=large --args='-89.0, -1.0e4, 1.0e30' | FileCheck %s --check-prefix=LARGE
// RUN: irlab-opt %s --math-expand-ops --run=fused --args='3.0e38, 2.0, -3.0e38' | FileCheck %s --check-prefix=FUSED
// RUN: irlab-opt %s --math-expand-ops=ops=fma --run=fused --args='3.0e38, 2.0, -3.0e38' | FileCheck %s --check-prefix=SPLIT

// FUSED: 3.000000e+38
// SPLIT: 0x7F800000
func.func @fused(%a: f32, %b: f32, %c: f32) -> f32 {
  %r = math.fma %a, %b, %c : f32
  return %r : f32
}

// POWF: dense<[-2.000000e+00, 4.000000e+00, 0x7FC00000, 1.000000e+00, 1.000000e+00, 0xFF800000]>
func.func @powf(%x: vector<6xf32>, %y: vector<6xf32>) -> vector<6xf32> {
  %r = math.powf %x, %y : vector<6xf32>
  return %r : vector<6xf32>
}

// FPOWI: -1.000000e+00
// FPOWI-NEXT: 7.17{{[0-9]*}}e-43
func.func @fpowi(%x: f32, %n: i32, %y: f32) -> (f32, f32) {
  %odd = math.fpowi %x, %n : f32, i32
  %far = arith.constant -140 : i32
  %subnormal = math.fpowi %y, %far : f32, i32
  return %odd, %subnormal : f32, f32
}

// ROUNDING: dense<[-0.000000e+00, 1.000000e+00, 3.000000e+00, 1.000000e+30]>
// ROUNDING-NEXT: dense<[-1.000000e+00, 0.000000e+00, 3.000000e+00, 1.000000e+30]>
func.func @rounding(%x: vector<4xf32>) -> (vector<4xf32>, vector<4xf32>) {
  %up = math.ceil %x : vector<4xf32>
  %nearest = math.round %x : vector<4xf32>
  return %up, %nearest : vector<4xf32>, vector<4xf32>
}

// SMALL-COUNT-4: -1.000000e-10
func.func @small(%x: f32) -> (f32, f32, f32, f32) {
  %a = math.sinh %x : f32
  %b = math.tanh %x : f32
  %c = math.asinh %x : f32
  %d = math.atanh %x : f32
  return %a, %b, %c, %d : f32, f32, f32, f32
}

// LARGE: -2.2448{{[0-9]*[eE]}}+38
// LARGE-NEXT: 2.2448{{[0-9]*[eE]}}+38
// LARGE-NEXT: -9.9034
// LARGE-COUNT-2: {{69.770|6.9770}}
func.func @large(%x: f32, %y: f32, %z: f32) -> (f32, f32, f32, f32, f32) {
  %a = math.sinh %x : f32
  %b = math.cosh %x : f32
  %c = math.asinh %y : f32
  %d = math.asinh %z : f32
  %e = math.acosh %z : f32
  return %a, %b, %c, %d, %e : f32, f32, f32, f32, f32
}
