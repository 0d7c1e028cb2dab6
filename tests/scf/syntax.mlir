// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s

// CHECK: func.func @loops(%arg0: index, %arg1: i8, %arg2: f32) {
// CHECK-NEXT: scf.for unsigned %arg3 = %arg1 to %arg1 step %arg1  : i8 {
// CHECK-NEXT: } {note}
// CHECK-NEXT: %0 = scf.for %arg3 = %arg0 to %arg0 step %arg0 iter_args(%arg4 = %arg2) -> (f32) {
// CHECK-NEXT: scf.yield %arg4 : f32
// CHECK-NEXT: }
// CHECK-NEXT: %1 = scf.parallel (%arg3, %arg4) = (%arg0, %arg0) to (%arg0, %arg0) step (%arg0, %arg0) init (%arg2) -> f32 {
// CHECK-NEXT: scf.reduce(%arg2 : f32) {
// CHECK-NEXT: ^bb0(%arg5: f32, %arg6: f32):
// CHECK-NEXT: scf.reduce.return %arg6 : f32
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: scf.forall (%arg3, %arg4) in (4, %arg0) {
// CHECK-NEXT: }
// CHECK-NEXT: scf.forall (%arg3) = (%arg0) to (8) step (2) {
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @loops(%n: index, %k: i8, %x: f32) {
  scf.for unsigned %i = %k to %k step %k : i8 {} {note}
  %0 = scf.for %i = %n to %n step %n iter_args(%s = %x) -> f32 { scf.yield %s : f32 }
  %1 = scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %b : f32
    }
  }
  scf.forall (%i, %j) in (4, %n) {}
  scf.forall (%i) = (%n) to (8) step (2) {}
  return
}

// CHECK: func.func @choices(%arg0: i1, %arg1: index, %arg2: f32) {
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: } else {
// CHECK-NEXT: }
// CHECK-NEXT: %0 = scf.while (%arg3 = %arg2) : (f32) -> index {
// CHECK-NEXT: scf.condition(%arg0) %arg1 : index
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg3: index):
// CHECK-NEXT: scf.yield %arg2 : f32
// CHECK-NEXT: }
// CHECK-NEXT: scf.index_switch %arg1
// CHECK-NEXT: case 2 {
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: default {
// CHECK-NEXT: }
// CHECK-NEXT: %1 = scf.execute_region -> f32 no_inline {
// CHECK-NEXT: scf.yield %arg2 : f32
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @choices(%c: i1, %n: index, %x: f32) {
  scf.if %c {} else {}
  %0 = scf.while (%a = %x) : (f32) -> index {
    scf.condition(%c) %n : index
  } do {
  ^bb0(%b: index):
    scf.yield %x : f32
  }
  scf.index_switch %n case 2 { scf.yield } default {}
  %1 = scf.execute_region -> f32 no_inline { scf.yield %x : f32 }
  return
}
