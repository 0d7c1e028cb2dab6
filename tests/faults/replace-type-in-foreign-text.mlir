// RUN: not irlab-opt %s --lenient --replace-type='from=f64 to=f32' 2>&1 | FileCheck %s
// RUN: irlab-opt %s --lenient --replace-type='from=i8 to=i16' | FileCheck %s --check-prefix=APART

// CHECK: error: cannot replace `f64` by `f32`: `foo.bar` is kept as text
// APART: %{{.*}}: i16
func.func @f(%x: f64, %other: i8) -> f64 {
  %y = foo.bar %x : f64
  return %y : f64
}
