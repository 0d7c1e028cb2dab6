// RUN: irlab-opt %s --allow-unregistered-dialect --patterns=%S/language.pdll --apply-patterns | FileCheck %s

// CHECK-LABEL: @f
// CHECK-NEXT: %0 = "t.neg"(%arg0)
// CHECK-NEXT: "t.use"(%arg0, %arg1, %arg2)
// CHECK-NEXT: %1 = arith.addi %arg0, %arg0
// CHECK-NEXT: %2 = "t.sum"(%arg0, %arg1)
// CHECK-NEXT: %3:2 = "t.fewer"(%arg1, %arg2, %arg0) {kept = 1 : i8, new = [1, 2]} : (i32, f32, i32) -> (i1, i8)
// CHECK-NEXT: %4:2 = "t.split"(%arg1)
// CHECK-NEXT: %5 = "t.join"(%4#1, %4#0)
// CHECK-NEXT: %6 = arith.muli %arg0, %arg1
// CHECK-NEXT: "t.use"(%1, %2, %3#1, %arg1, %5, %arg1, %6)
// CHECK-NEXT: "t.check"(%arg1)
// CHECK-NEXT: "t.checked_store"(%arg0)
// CHECK-NEXT: return
func.func @f(%a: i32, %b: i32, %f: f32) {
  %n = "t.neg"(%a) : (i32) -> i32
  %nn = "t.neg"(%n) : (i32) -> i32
  %greater = "t.pick"(%a, %b) : (i32, i32) -> i32
  %lesser = "t.pick"(%f, %a) : (f32, i32) -> f32
  "t.use"(%nn, %greater, %lesser) : (i32, i32, f32) -> ()
  %same = "t.sum"(%a, %a) : (i32, i32) -> i32
  %other = "t.sum"(%a, %b) : (i32, i32) -> i32
  %many:2 = "t.many"(%a, %b, %f) {flag, kind = 1 : i8} : (i32, i32, f32) -> (i1, i8)
  %h:2 = "t.split"(%b) : (i32) -> (i16, i16)
  %whole = "t.join"(%h#0, %h#1) : (i16, i16) -> i32
  %crossed = "t.join"(%h#1, %h#0) : (i16, i16) -> i32
  %s:2 = "t.swap"(%a, %b) : (i32, i32) -> (i32, i32)
  %lo, %hi = arith.mulsi_extended %a, %b : i32
  %low = "t.low"(%lo) : (i32) -> i32
  "t.use"(%same, %other, %many#1, %whole, %crossed, %s#0, %low) : (i32, i32, i8, i32, i32, i32, i32) -> ()
  "t.check"(%a) : (i32) -> ()
  "t.check"(%b) : (i32) -> ()
  "t.store"(%a) : (i32) -> ()
  "t.anything"(%a) {obsolete} : (i32) -> ()
  return
}
