// RUN: irlab-opt %s --irdl-file=%S/toy.irdl --canonicalize --cse | FileCheck %s
// RUN: irlab-opt %s --irdl-file=%S/toy.irdl --mlir-print-op-generic | irlab-opt --irdl-file=%S/toy.irdl --canonicalize --cse | FileCheck %s

// CHECK-LABEL: @like_a_built_in_op
// CHECK-NEXT: %0 = toy.const 1 : i32
// CHECK-NEXT: %1 = toy.add %arg0, %0
// CHECK-NEXT: return %1, %1
func.func @like_a_built_in_op(%x: !toy.int) -> (!toy.int, !toy.int) {
  %dead = toy.double %x
  %one = toy.const 1 : i32
  %again = toy.const 1 : i32
  %a = toy.add %one, %x
  %b = toy.add %x, %again
  return %a, %b : !toy.int, !toy.int
}

// CHECK-LABEL: @implied_types
// CHECK-NEXT: %0 = toy.wrap %arg0 : f32
// CHECK-NEXT: %1 = toy.unwrap %0 : !toy.box<f32>
// CHECK-NEXT: return %1 : f32
func.func @implied_types(%x: f32) -> f32 {
  %box = toy.wrap %x : f32
  %y = toy.unwrap %box : !toy.box<f32>
  return %y : f32
}

// CHECK-LABEL: @all_fields
// CHECK-NEXT: toy.pack %arg0, %arg0 : (f32, f32) -> f32
// CHECK-NEXT: toy.pack %arg0, %arg1, %arg1, %0 : (f32, i1, i1, f32) -> (f32, i1)
func.func @all_fields(%x: f32, %y: i1) {
  %0 = toy.pack %x, %x : (f32, f32) -> f32
  %1:2 = toy.pack %x, %y, %y, %0 : (f32, i1, i1, f32) -> (f32, i1)
  return
}

// CHECK: toy.scope {
// CHECK-NEXT: toy.bag {
// CHECK-NEXT: }
// CHECK-NEXT: }
toy.scope {
  toy.bag {}
}
