// RUN: irlab-opt %s --patterns=%S/pasted.pdll --apply-patterns | FileCheck %s

// The patterns have lone CRs, colour codes and curly quotes, and name the result types of a new op.
// CHECK: %[[SUM:.*]] = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT: arith.xori %[[SUM]], %arg0 {note = 7 : i8} : i32
func.func @f(%a: i32, %b: i32) -> i32 {
  %r = arith.muli %a, %b : i32
  return %r : i32
}
