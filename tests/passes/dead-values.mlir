// RUN: irlab-opt %s --remove-dead-values | FileCheck %s

// CHECK-LABEL: func.func private @pair(%arg0: i32) -> i32
// CHECK-NEXT: arith.addi
// CHECK-NEXT: return
func.func private @pair(%a: i32, %b: i32) -> (i32, i32) {
  %sum = arith.addi %a, %a : i32
  %product = arith.muli %b, %b : i32
  return %sum, %product : i32, i32
}

// A public function keeps its signature.
// CHECK-LABEL: @caller(%arg0: i32, %arg1: i32) -> i32
// CHECK-NEXT: call @pair(%arg0) : (i32) -> i32
func.func @caller(%a: i32, %b: i32) -> i32 {
  %r:2 = call @pair(%a, %b) : (i32, i32) -> (i32, i32)
  return %r#0 : i32
}

// A value that only feeds itself goes.
// CHECK-LABEL: @carried(
// CHECK: scf.for {{.*}} -> (i32) {
// CHECK-NOT: arith.muli
func.func @carried(%n: index, %x: i32) -> i32 {
  %one = arith.constant 1 : index
  %r:2 = scf.for %i = %one to %n step %one iter_args(%a = %x, %b = %x) -> (i32, i32) {
    %sum = arith.addi %a, %x : i32
    %product = arith.muli %b, %x : i32
    scf.yield %sum, %product : i32, i32
  }
  return %r#0 : i32
}

// The address of this one is taken, so its callers are not known.
// CHECK-LABEL: func.func private @taken(%arg0: i32)
func.func private @taken(%unused: i32) {
  return
}
func.func @address() -> ((i32) -> ()) {
  %f = constant @taken : (i32) -> ()
  return %f : (i32) -> ()
}
