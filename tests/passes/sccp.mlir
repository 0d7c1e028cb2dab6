// RUN: irlab-opt %s --sccp | FileCheck %s

// CHECK-LABEL: @twice(
// CHECK-NEXT: %c3_i32 = arith.constant 3 : i32
// CHECK-NEXT: %c6_i32 = arith.constant 6 : i32
// CHECK-NEXT: return %c6_i32 : i32
func.func private @twice(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  return %0 : i32
}

// The back edge passes what it got, and the other side is never taken.
// CHECK-LABEL: @around_a_loop(
// CHECK-NEXT: %c6_i32 = arith.constant 6 : i32
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %c3_i32 = arith.constant 3 : i32
// CHECK-NEXT: cf.br ^bb1(%c3_i32 : i32)
// CHECK-NEXT: ^bb1(%0: i32):  // 2 preds: ^bb0, ^bb1
// CHECK-NEXT: cf.cond_br %arg0, ^bb1(%c3_i32 : i32), ^bb2
// CHECK-NEXT: ^bb2:  // pred: ^bb1
// CHECK-NEXT: %1 = call @twice(%c3_i32) : (i32) -> i32
// CHECK-NEXT: return %c6_i32 : i32
func.func @around_a_loop(%again: i1, %other: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  cf.br ^loop(%c3 : i32)
^loop(%x: i32):
  %is_three = arith.cmpi eq, %x, %c3 : i32
  %y = scf.if %is_three -> i32 {
    scf.yield %x : i32
  } else {
    scf.yield %other : i32
  }
  cf.cond_br %again, ^loop(%y : i32), ^end
^end:
  %z = call @twice(%y) : (i32) -> i32
  return %z : i32
}

// Its address is taken, so others may call it.
// CHECK-LABEL: @escapes(
// CHECK-NEXT: return %arg0 : i32
func.func private @escapes(%x: i32) -> i32 {
  return %x : i32
}

// CHECK-LABEL: @takes_address(
// CHECK-NEXT: %f = constant @escapes : (i32) -> i32
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: %0 = call @escapes(%c1_i32) : (i32) -> i32
// CHECK-NEXT: return %f, %0 : (i32) -> i32, i32
func.func @takes_address() -> ((i32) -> i32, i32) {
  %c1 = arith.constant 1 : i32
  %f = constant @escapes : (i32) -> i32
  %0 = call @escapes(%c1) : (i32) -> i32
  return %f, %0 : (i32) -> i32, i32
}
