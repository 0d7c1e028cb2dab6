// RUN: irlab-opt %s --patterns=%S/../../static/examples/shift.pdll --cse --apply-patterns --symbol-dce --reduce | FileCheck %s

// CHECK:      --pass-pipeline='builtin.module(apply-patterns)'
// CHECK-NEXT: module {
// CHECK-NEXT:   func.func @halves(%arg0: i32) -> i32 {
// CHECK-NEXT:     %c2_i32 = arith.constant 2 : i32
// CHECK-NEXT:     %0 = arith.divsi %arg0, %c2_i32 : i32
// CHECK-NEXT:     return %0 : i32
// CHECK-NEXT:   }
// CHECK-NEXT: }
func.func @other(%x: i32) -> i32 {
  return %x : i32
}

func.func @halves(%x: i32, %y: i32, %unused: f32) -> (i32, i32) attributes {note = "dropped"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %two = arith.constant 2 : i32
  %start = func.call @other(%x) : (i32) -> i32
  %sum = scf.for %i = %c0 to %c1 step %c1 iter_args(%so_far = %start) -> i32 {
    %more = arith.addi %so_far, %y : i32
    %half = arith.divsi %more, %two {note} : i32
    scf.yield %half : i32
  }
  cf.br ^end(%sum : i32)
^end(%last: i32):
  %mixed = arith.xori %last, %y : i32
  return %y, %mixed : i32, i32
}
