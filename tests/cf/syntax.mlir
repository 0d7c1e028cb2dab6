// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s

// CHECK: func.func @branches(%arg0: i1, %arg1: i8, %arg2: f32) {
// CHECK-NEXT: cf.assert %arg0, "must hold"
// CHECK-NEXT: cf.cond_br %arg0 weights([9, 1]), ^bb2(%arg2 : f32), ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.switch %arg1 : i8, [
// CHECK-NEXT: default: ^bb1,
// CHECK-NEXT: 255: ^bb2(%arg2 : f32),
// CHECK-NEXT: 3: ^bb3
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb2(%0: f32):
// CHECK-NEXT: cf.switch %arg1 : i8, [
// CHECK-NEXT: default: ^bb3]
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: ub.unreachable
func.func @branches(%c: i1, %n: i8, %x: f32) {
  cf.assert %c, "must hold"
  cf.cond_br %c weights([9, 1]), ^one(%x : f32), ^many
^many:
  cf.switch %n : i8, [default: ^many, -1: ^one(%x : f32), 3: ^none]
^one(%y: f32):
  cf.switch %n : i8, [default: ^none]
^none:
  ub.unreachable
}
