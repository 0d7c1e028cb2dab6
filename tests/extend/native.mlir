// RUN: irlab-opt %s --allow-unregistered-dialect --patterns=%S/native.pdll --apply-patterns | FileCheck %s

// CHECK-LABEL: @shift
// CHECK: arith.shli %arg0, %c3_i32
// CHECK-NEXT: arith.muli %arg0, %c6_i32
func.func @shift(%x: i32) -> (i32, i32) {
  %six = arith.constant 6 : i32
  %eight = arith.constant 8 : i32
  %a = arith.muli %eight, %x : i32
  %b = arith.muli %x, %six : i32
  return %a, %b : i32, i32
}

// CHECK-LABEL: @compute
// CHECK-NEXT: {difference = 5 : i8, product = 14 : i8, quotient = 3 : i8, sum = 9 : i8}
// CHECK-NEXT: {difference = 1.000000e+00 : f32, product = 2.000000e+00 : f32, quotient = 2.000000e+00 : f32, sum = 3.000000e+00 : f32}
// CHECK-NEXT: "t.compute"(%arg2)
// CHECK-NEXT: "t.compute"(%arg3)
// CHECK-NEXT: "t.compute"(%arg4)
// CHECK-NEXT: "t.wide"() {n = 1 : i64}
// CHECK-NEXT: "t.widen"
func.func @compute(%a: i1, %b: i1, %c: i1, %d: i1, %shared: i64) {
  "t.compute"(%a) {a = 7 : i8, b = 2 : i8} : (i1) -> ()
  "t.compute"(%b) {a = 2.0 : f32, b = 1.0 : f32} : (i1) -> ()
  "t.compute"(%c) {a = 7 : i8, b = 0 : i8} : (i1) -> ()
  "t.compute"(%d) {a = 7 : i8, b = 2 : i16} : (i1) -> ()
  "t.compute"(%shared) {a = 7 : i8, b = 2 : i8} : (i64) -> ()
  %0 = "t.widen"(%shared) {n = 1 : i8} : (i64) -> i1
  %1 = "t.widen"(%shared) {n = 1 : i16} : (i64) -> i1
  return
}
