// RUN: irlab-opt %s --irdl-file=%S/toy.irdl --patterns=%S/lower.pdll --apply-conversion="illegal=toy types=!toy.int=i32" --split-input-file --verify-diagnostics --allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: @all(%arg0: i32, %arg1: memref<i32>, %arg2: i1) -> i32
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: %0 = memref.load %arg1[] : memref<i32>
// CHECK-NEXT: %1 = scf.if %arg2 -> (i32)
// CHECK-NEXT: arith.addi %0, %0 : i32
// CHECK: call @all(%1, %arg1, %arg2) : (i32, memref<i32>, i1) -> i32
// CHECK-NEXT: cf.br ^bb1(%2 : i32)
// CHECK: %4 = arith.addi %3, %arg0 : i32
// CHECK-NEXT: return %4 : i32
func.func @all(%x: !toy.int, %cell: memref<!toy.int>, %c: i1) -> !toy.int {
  %one = toy.const 1 : i32
  %y = memref.load %cell[] : memref<!toy.int>
  %z = scf.if %c -> !toy.int {
    %twice = toy.double %y
    scf.yield %twice : !toy.int
  } else {
    scf.yield %one : !toy.int
  }
  %r = call @all(%z, %cell, %c) : (!toy.int, memref<!toy.int>, i1) -> !toy.int
  cf.br ^end(%r : !toy.int)
^end(%last: !toy.int):
  %sum = toy.add %last, %x
  return %sum : !toy.int
}

// CHECK-LABEL: @foreign_user(%arg0: i32)
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : i32 to !toy.int
// CHECK-NEXT: "x.use"(%0)
func.func @foreign_user(%x: !toy.int) {
  "x.use"(%x) : (!toy.int) -> ()
  return
}

// -----

func.func @no_pattern(%x: f32) {
  // expected-error @+2 {{failed to legalize operation `toy.wrap`}}
  // expected-note @unknown {{no pattern is rooted at it}}
  %box = toy.wrap %x : f32
  return
}

// -----

func.func @pack(%x: f32) {
  // expected-error @+1 {{`toy.pack` cannot have 1 operand}}
  %0 = toy.pack %x : (f32) -> f32
  return
}
