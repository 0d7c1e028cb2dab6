// RUN: irlab-opt %s --math-expand-ops | FileCheck %s
// RUN: irlab-opt %s --math-expand-ops=ops=tan | FileCheck %s --check-prefix=ONE

// CHECK-LABEL: @formulas
// CHECK: %[[SIN:.*]] = math.sin
// CHECK-NEXT: %[[COS:.*]] = math.cos
// CHECK-NEXT: %[[TAN:.*]] = arith.divf %[[SIN]], %[[COS]]
// CHECK-NEXT: %[[MIN:.*]] = arith.minimumf %[[TAN]], %arg2
// CHECK-NEXT: arith.maximumf %[[MIN]], %arg1
// ONE-NOT: math.tan
// ONE: math.clampf
func.func @formulas(%x: f32, %low: f32, %high: f32) -> f32 {
  %t = math.tan %x : f32
  %r = math.clampf %t to [%low, %high] : f32
  return %r : f32
}

// No constant has a dynamic shape.
// CHECK-LABEL: @dynamic
// CHECK-NEXT: math.sinh
func.func @dynamic(%x: tensor<?xf32>) -> tensor<?xf32> {
  %r = math.sinh %x : tensor<?xf32>
  return %r : tensor<?xf32>
}
