// RUN: irlab-opt %s --symbol-privatize=exclude=main | FileCheck %s --check-prefix=PRIVATE
// RUN: irlab-opt %s --duplicate-function-elimination | FileCheck %s

// PRIVATE: func.func private @difference(
// PRIVATE: func.func @main(

// CHECK: func.func @difference(
// CHECK-NOT: @copy
// CHECK: func.func @swapped(
// CHECK: call @difference(
// CHECK-NEXT: call @swapped(
func.func @difference(%a: i32, %b: i32) -> i32 {
  %r = arith.subi %a, %b : i32
  return %r : i32
}
func.func @copy(%x: i32, %y: i32) -> i32 {
  %r = arith.subi %x, %y : i32
  return %r : i32
}
func.func @swapped(%a: i32, %b: i32) -> i32 {
  %r = arith.subi %b, %a : i32
  return %r : i32
}
func.func @main(%a: i32, %b: i32) -> i32 {
  %x = call @copy(%a, %b) : (i32, i32) -> i32
  %y = call @swapped(%x, %b) : (i32, i32) -> i32
  return %y : i32
}
