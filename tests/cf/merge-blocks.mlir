// RUN: irlab-opt %s --canonicalize=region-simplify=aggressive | FileCheck %s

// CHECK-LABEL: @alike
// CHECK-NEXT: %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT: %1 = arith.muli %0, %0 : i32
// CHECK-NEXT: return %1 : i32
func.func @alike(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^a, ^b
^a:
  %0 = arith.muli %x, %x : i32
  return %0 : i32
^b:
  %1 = arith.muli %y, %y : i32
  return %1 : i32
}
