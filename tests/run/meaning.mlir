// RUN: not irlab-opt %s --patterns=%S/../../static/examples/shift.pdll --cse --apply-patterns --check-meaning 2>&1 \
// RUN:   | FileCheck %s
// RUN: irlab-opt %s --cse --check-meaning 2>&1 | FileCheck %s --check-prefix=SAME
// RUN: irlab-opt %s --patterns=%S/../../static/examples/shift.pdll --apply-patterns -o %t
// RUN: not irlab-opt %s --compare=%t 2>&1 | FileCheck %s --check-prefix=PAIR
// RUN: irlab-opt %s --patterns=%S/../../static/examples/shift.pdll --cse --apply-patterns --mlir-print-ir-after-all 2>&1 \
// RUN:   | not irlab-opt --check-meaning 2>&1 | FileCheck %s --check-prefix=LOG

// CHECK: error: `apply-patterns` changes the meaning of `@half`: given `-1 : i32`, the result was 0 : i32, and is now -1 : i32
// CHECK: note: the first step that does is `HalveByShift` on `arith.divsi`
// PAIR: changes the meaning of `@half`
// LOG: error: `apply-patterns` changes the meaning of `@half`
func.func @half(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  %unused = arith.constant 2 : i32
  %half = arith.divsi %x, %two : i32
  return %half : i32
}

// SAME: remark: compared 1 of 2 functions: no difference on 200 inputs
// SAME: note: `@never` is not compared across `cse`: it is undefined on every input that was tried
func.func @never() {
  ub.unreachable
}
