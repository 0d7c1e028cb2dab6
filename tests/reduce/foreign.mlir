// RUN: irlab-opt %s --lenient --reduce | FileCheck %s --implicit-check-not=x.noise
// RUN: irlab-opt %s --allow-unregistered-dialect --reduce | FileCheck %s --check-prefix=TEXT --implicit-check-not=x.noise

// The error of the verifier stays, among ops that are kept as text.
// CHECK:     "arith.extsi"
// CHECK-NOT: x.sink

// What cannot be parsed is cut by lines.
// TEXT-NOT:  arith
// TEXT:      x.kernel @k
x.kernel @k(%a: i32) {
  %0 = x.noise %a : i32
  x.loop %0 {
    %1 = x.noise %0, %a : i32
    %2 = arith.extsi %1 : i32 to i8
    x.sink %2
  }
}
