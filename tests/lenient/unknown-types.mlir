// RUN: irlab-opt %s --lenient --patterns=%S/unknown-types.pdll --apply-patterns | FileCheck %s --implicit-check-not=builtin.unknown
// RUN: irlab-opt %s --assume-pure=foo --cse | FileCheck %s --check-prefix=PURE

// CHECK-LABEL: @not_the_same
// CHECK-COUNT-2: foo.convert
func.func @not_the_same(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = foo.negate %a : tensor<4xf32>
  %1 = foo.convert %0 : (tensor<4xf32>) -> tensor<4xi8>
  %2 = foo.convert %1 : (tensor<4xi8>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// CHECK-LABEL: @said_to_be
// CHECK-NEXT: %[[X:.*]] = foo.source
// CHECK: return %[[X]] : f32
func.func @said_to_be() -> f32 {
  %x = foo.source
  %0 = foo.neg %x
  %1 = foo.neg %0
  return %1 : f32
}

// CHECK-LABEL: @unprintable
// CHECK: foo.old
func.func @unprintable() {
  %x = foo.source
  %0 = foo.old %x
  foo.sink %0
  return
}

// The same text on the same types gives the same type, so whole chains merge.
// PURE-LABEL: @chains
// PURE-NEXT: foo.abs
// PURE-NEXT: %[[B:.*]] = foo.exp
// PURE-NEXT: foo.sink %[[B]], %[[B]]
func.func @chains(%x: f32) {
  %a = foo.abs %x
  %b = foo.exp %a
  %c = foo.abs %x
  %d = foo.exp %c
  foo.sink %b, %d
  return
}
