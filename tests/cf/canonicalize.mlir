// RUN: irlab-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @same_successor
// CHECK-NEXT: %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT: return %0 : i32
func.func @same_successor(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^hop(%x : i32), ^end(%y : i32)
^hop(%a: i32):
  cf.br ^end(%a : i32)
^end(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @decided_twice
// CHECK-NEXT: cf.switch %arg0 : i32, [
// CHECK-NEXT: default: ^bb2,
// CHECK-NEXT: 4: ^bb1
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: return %arg1 : i32
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return %arg0 : i32
func.func @decided_twice(%n: i32, %x: i32) -> i32 {
  cf.switch %n : i32, [default: ^other, 4: ^again]
^again:
  cf.switch %n : i32, [default: ^other, 4: ^four]
^four:
  return %x : i32
^other:
  return %n : i32
}

// CHECK-LABEL: @counter_that_nothing_reads
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return
func.func @counter_that_nothing_reads(%c: i1, %x: i32) {
  cf.br ^loop(%x : i32)
^loop(%i: i32):
  %next = arith.addi %i, %x : i32
  cf.cond_br %c, ^loop(%next : i32), ^end
^end:
  return
}

// CHECK-LABEL: @circle_of_jumps
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.br ^bb2
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.br ^bb1
func.func @circle_of_jumps(%c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  cf.br ^b
^b:
  cf.br ^a
}
