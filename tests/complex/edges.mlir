// RUN: irlab-opt %s --convert-complex-to-standard --run=sine --args='0.0, 1.0e-10' | FileCheck %s --check-prefix=SINE
// RUN: irlab-opt %s --convert-complex-to-standard --run=angle --args='1.0e30, 0.0' | FileCheck %s --check-prefix=ANGLE
// RUN: irlab-opt %s --convert-complex-to-llvm --run=range --args='1.0e30, 0.0' | FileCheck %s --check-prefix=LARGE
// RUN: irlab-opt %s --convert-complex-to-llvm --run=range --args='0.0, -1.0e-30' | FileCheck %s --check-prefix=SMALL
// RUN: irlab-opt %s --convert-complex-to-llvm --run=range --args='0.0, 0.0' | FileCheck %s --check-prefix=ZERO

// SINE: 1.000000e-10
func.func @sine(%re: f32, %im: f32) -> f32 {
  %z = complex.create %re, %im : complex<f32>
  %sine = complex.sin %z : complex<f32>
  %part = complex.im %sine : complex<f32>
  return %part : f32
}

// ANGLE: 0.78539
func.func @angle(%re: f32, %im: f32) -> f32 {
  %z = complex.create %re, %im : complex<f32>
  %angle = complex.atan2 %z, %z : complex<f32>
  %part = complex.re %angle : complex<f32>
  return %part : f32
}

// LARGE: 1.000000e+30
// LARGE-NEXT: 1.000000e+00
// SMALL: 1.000000e-30
// SMALL-NEXT: 1.000000e+00
// ZERO: 0.000000e+00
func.func @range(%re: f32, %im: f32) -> (f32, f32) {
  %z = complex.create %re, %im : complex<f32>
  %length = complex.abs %z : complex<f32>
  %quotient = complex.div %z, %z : complex<f32>
  %part = complex.re %quotient : complex<f32>
  return %length, %part : f32, f32
}
