// RUN: irlab-opt %s --irdl-file=%S/../../static/examples/poly.irdl --patterns=%S/../../static/examples/poly.pdll --canonicalize | FileCheck %s
// RUN: irlab-opt %s --irdl-file=%S/../../static/examples/poly.irdl --patterns=%S/../../static/examples/poly.pdll --canonicalize=disable-patterns=AddZero | FileCheck %s --check-prefix=KEPT
// RUN: irlab-opt %s --irdl-file=%S/../../static/examples/poly.irdl --patterns=%S/../../static/examples/poly.pdll --apply-conversion=illegal=poly --check-meaning 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOOPS --implicit-check-not=!poly
// RUN: irlab-opt %s --irdl-file=%S/../../static/examples/poly.irdl --apply-conversion=illegal=poly.eval | FileCheck %s --check-prefix=PART
// RUN: irlab-opt %s --irdl-file=%S/../../static/examples/poly.irdl --lower-by-meaning --canonicalize --convert-elementwise-to-linalg --one-shot-bufferize=bufferize-function-boundaries --test-lower-to-llvm \
// RUN:   --run=two_sizes --args="dense<[1, 2]> : tensor<2xi32>, 3" | FileCheck %s --check-prefix=VALUE

// LOOPS: compared 3 of 3 functions: no difference

// x^2 * (1 + x) wraps around to 1 + x^2.
// CHECK-LABEL: @folds() -> (!poly.poly<3>, i32)
// CHECK-DAG:   poly.constant dense<[1, 0, 1]> : tensor<3xi32> : !poly.poly<3>
// CHECK-DAG:   arith.constant 101 : i32
// CHECK-NOT:   poly.mul
func.func @folds() -> (!poly.poly<3>, i32) {
  %ten = arith.constant 10 : i32
  %short = arith.constant dense<1> : tensor<2xi32>
  %a = poly.constant dense<[0, 0, 1]> : tensor<3xi32> : !poly.poly<3>
  %b = poly.from_tensor %short : tensor<2xi32> -> !poly.poly<3>
  %product = poly.mul %a, %b : !poly.poly<3>
  %value = poly.eval %product at %ten : !poly.poly<3>
  return %product, %value : !poly.poly<3>, i32
}

// CHECK-LABEL: @rewrites
// CHECK-NEXT:  %0 = poly.add %arg0, %arg1
// CHECK-NEXT:  %1 = poly.sub %arg0, %arg1
// CHECK-NEXT:  %2 = poly.mul %0, %1
// CHECK-NEXT:  return %2
// KEPT:        poly.constant dense<0>
// LOOPS:       @rewrites(%arg0: tensor<5xi32>, %arg1: tensor<5xi32>) -> tensor<5xi32>
func.func @rewrites(%x: !poly.poly<5>, %y: !poly.poly<5>) -> !poly.poly<5> {
  %zero = poly.constant dense<0> : tensor<5xi32> : !poly.poly<5>
  %xx = poly.mul %x, %x : !poly.poly<5>
  %yy = poly.mul %y, %y : !poly.poly<5>
  %difference = poly.sub %xx, %yy : !poly.poly<5>
  %sum = poly.add %zero, %difference : !poly.poly<5>
  return %sum : !poly.poly<5>
}

// PART-LABEL: @two_sizes
// PART:       poly.mul
// PART:       unrealized_conversion_cast %{{.*}} : !poly.poly<2> to tensor<2xi32>
// PART:       scf.for
// VALUE:      17 : i32
// VALUE-NEXT: 49 : i32
func.func @two_sizes(%given: tensor<2xi32>, %x: i32) -> (i32, i32) {
  %p = poly.from_tensor %given : tensor<2xi32> -> !poly.poly<2>
  %q = poly.from_tensor %given : tensor<2xi32> -> !poly.poly<7>
  %pp = poly.mul %p, %p : !poly.poly<2>
  %qq = poly.mul %q, %q : !poly.poly<7>
  %a = poly.eval %pp at %x : !poly.poly<2>
  %b = poly.eval %qq at %x : !poly.poly<7>
  return %a, %b : i32, i32
}
