// RUN: irlab-opt %s --convert-scf-to-cf --allow-unregistered-dialect | FileCheck %s

// CHECK: func.func @loop(%arg0: i8, %arg1: f32) -> f32 {
// CHECK-NEXT: cf.br ^bb1(%arg0, %arg1 : i8, f32)
// CHECK-NEXT: ^bb1(%0: i8, %1: f32):
// CHECK-NEXT: %2 = arith.cmpi ult, %0, %arg0 : i8
// CHECK-NEXT: cf.cond_br %2, ^bb2, ^bb7
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %3 = "demo.test"(%0) : (i8) -> i1
// CHECK-NEXT: cf.cond_br %3, ^bb3, ^bb4
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: cf.br ^bb5(%1 : f32)
// CHECK-NEXT: ^bb4:
// CHECK-NEXT: cf.br ^bb5(%arg1 : f32)
// CHECK-NEXT: ^bb5(%4: f32):
// CHECK-NEXT: cf.br ^bb6
// CHECK-NEXT: ^bb6:
// CHECK-NEXT: %5 = arith.addi %0, %arg0 : i8
// CHECK-NEXT: cf.br ^bb1(%5, %4 : i8, f32)
// CHECK-NEXT: ^bb7:
// CHECK-NEXT: return %1 : f32
func.func @loop(%n: i8, %x: f32) -> f32 {
  %r = scf.for unsigned %i = %n to %n step %n iter_args(%s = %x) -> f32 : i8 {
    %c = "demo.test"(%i) : (i8) -> i1
    %t = scf.if %c -> f32 { scf.yield %s : f32 } else { scf.yield %x : f32 }
    scf.yield %t : f32
  }
  return %r : f32
}

// CHECK: func.func @do_while(%arg0: f32) -> f32 {
// CHECK-NEXT: cf.br ^bb1(%arg0 : f32)
// CHECK-NEXT: ^bb1(%0: f32):
// CHECK-NEXT: %1:2 = "demo.step"(%0) : (f32) -> (i1, f32)
// CHECK-NEXT: cf.cond_br %1#0, ^bb1(%1#1 : f32), ^bb2
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return %1#1 : f32
func.func @do_while(%x: f32) -> f32 {
  %r = scf.while (%a = %x) : (f32) -> f32 {
    %c, %b = "demo.step"(%a) : (f32) -> (i1, f32)
    scf.condition(%c) %b : f32
  } do {
  ^bb0(%b: f32):
    scf.yield %b : f32
  }
  return %r : f32
}
