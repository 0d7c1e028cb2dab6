// RUN: irlab-opt %s --canonicalize --allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: @one_trip
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %0 = "demo.step"(%c2, %arg0) : (index, f32) -> f32
// CHECK-NEXT: return %0 : f32
func.func @one_trip(%x: f32) -> f32 {
  %two = arith.constant 2 : index
  %three = arith.constant 3 : index
  %r = scf.for %i = %two to %three step %three iter_args(%s = %x) -> f32 {
    %t = "demo.step"(%i, %s) : (index, f32) -> f32
    scf.yield %t : f32
  }
  return %r : f32
}

// CHECK-LABEL: @needless_carried_values
// CHECK-NEXT: %0 = "demo.end"() : () -> index
// CHECK-NEXT: %1 = scf.for %arg2 = %arg0 to %0 step %arg0 iter_args(%arg3 = %arg1) -> (f32) {
// CHECK-NEXT: %2 = "demo.step"(%arg1, %arg3, %arg3) : (f32, f32, f32) -> f32
// CHECK-NEXT: scf.yield %2 : f32
// CHECK-NEXT: }
// CHECK-NEXT: return %arg1, %1 : f32, f32
func.func @needless_carried_values(%n: index, %x: f32) -> (f32, f32) {
  %r:3 = scf.for %i = %n to %n step %n iter_args(%a = %x, %b = %x, %c = %x) -> (f32, f32, f32) {
    scf.yield %a, %b, %c : f32, f32, f32
  }
  %end = "demo.end"() : () -> index
  %s:3 = scf.for %i = %n to %end step %n iter_args(%a = %x, %b = %x, %c = %x) -> (f32, f32, f32) {
    %t = "demo.step"(%a, %b, %c) : (f32, f32, f32) -> f32
    scf.yield %a, %t, %t : f32, f32, f32
  }
  return %s#0, %s#2 : f32, f32
}

// CHECK-LABEL: @ifs
// CHECK-NEXT: %0 = arith.andi %arg0, %arg1 : i1
// CHECK-NEXT: scf.if %0 {
// CHECK-NEXT: "demo.first"(%arg0) : (i1) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: "demo.between"() : () -> ()
// CHECK-NEXT: %1 = arith.select %arg1, %arg2, %arg3 : i32
// CHECK-NEXT: scf.if %arg1 {
// CHECK-NEXT: "demo.second"() : () -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return %1 : i32
func.func @ifs(%a: i1, %b: i1, %x: i32, %y: i32) -> i32 {
  scf.if %a {
    scf.if %b { "demo.first"(%a) : (i1) -> () }
  }
  "demo.between"() : () -> ()
  scf.if %b { "demo.second"() : () -> () }
  %r = scf.if %b -> i32 { scf.yield %x : i32 } else { scf.yield %y : i32 }
  return %r : i32
}

// CHECK-LABEL: @guarded_while
// CHECK-NEXT: %0:2 = scf.while (%arg1 = %arg0) : (i32) -> (i32, f32) {
// CHECK-NEXT: %1:2 = "demo.test"(%arg1) : (i32) -> (i1, f32)
// CHECK-NEXT: scf.condition(%1#0) %arg1, %1#1 : i32, f32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg1: i32, %arg2: f32):
// CHECK-NEXT: %1 = "demo.step"(%arg2) : (f32) -> i32
// CHECK-NEXT: scf.yield %1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %0#0 : i32
func.func @guarded_while(%x: i32) -> i32 {
  %r = scf.while (%a = %x) : (i32) -> i32 {
    %go, %extra = "demo.test"(%a) : (i32) -> (i1, f32)
    %next = scf.if %go -> i32 {
      %v = "demo.step"(%extra) : (f32) -> i32
      scf.yield %v : i32
    } else {
      scf.yield %a : i32
    }
    scf.condition(%go) %next : i32
  } do {
  ^bb0(%b: i32):
    scf.yield %b : i32
  }
  return %r : i32
}

// CHECK-LABEL: @grids
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: scf.parallel (%arg1, %arg2) = (%c0, %c0) to (%arg0, %arg0) step (%c1, %c1) {
// CHECK-NEXT: "demo.at"(%c0, %arg1, %arg2) : (index, index, index) -> ()
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: }
// CHECK-NEXT: scf.forall (%arg1) in (%arg0) {
// CHECK-NEXT: "demo.at"(%c0, %arg1) : (index, index) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @grids(%n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.parallel (%i, %j) = (%zero, %zero) to (%one, %n) step (%one, %one) {
    scf.parallel (%k) = (%zero) to (%n) step (%one) { "demo.at"(%i, %j, %k) : (index, index, index) -> () }
  }
  scf.forall (%i, %j) in (%one, %n) { "demo.at"(%i, %j) : (index, index) -> () }
  return
}

// CHECK-LABEL: @regions
// CHECK-NEXT: "demo.one"() : () -> ()
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2(%arg1 : i32)
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %0 = "demo.a"() : () -> i32
// CHECK-NEXT: cf.br ^bb2(%0 : i32)
// CHECK-NEXT: ^bb2(%1: i32):
// CHECK-NEXT: return %1 : i32
func.func @regions(%c: i1, %x: i32) -> i32 {
  %one = arith.constant 1 : index
  scf.index_switch %one case 1 { "demo.one"() : () -> ()
    scf.yield } default {}
  %r = scf.execute_region -> i32 {
    cf.cond_br %c, ^a, ^b
  ^a:
    %v = "demo.a"() : () -> i32
    scf.yield %v : i32
  ^b:
    scf.yield %x : i32
  }
  return %r : i32
}
