// RUN: irlab-opt %s --cse --allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: @dominated
// CHECK-NEXT: %0 = arith.addi %arg1, %arg2 : i32
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %1 = arith.muli %0, %0 : i32
// CHECK-NEXT: return %1 : i32
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %2 = arith.muli %0, %0 : i32
// CHECK-NEXT: return %2 : i32
func.func @dominated(%c: i1, %x: i32, %y: i32) -> i32 {
  %0 = arith.addi %x, %y : i32
  cf.cond_br %c, ^a, ^b
^a:
  %1 = arith.addi %y, %x : i32
  %2 = arith.muli %1, %1 : i32
  return %2 : i32
^b:
  %3 = arith.muli %0, %0 : i32
  return %3 : i32
}

// CHECK-LABEL: @reads
// CHECK-NEXT: %0 = memref.load %arg0[] : memref<f32>
// CHECK-NEXT: "demo.anything"() : () -> ()
// CHECK-NEXT: %1 = memref.load %arg0[] : memref<f32>
// CHECK-NEXT: return %0, %0, %1 : f32, f32, f32
func.func @reads(%m: memref<f32>) -> (f32, f32, f32) {
  %0 = memref.load %m[] : memref<f32>
  %1 = memref.load %m[] : memref<f32>
  "demo.anything"() : () -> ()
  %2 = memref.load %m[] : memref<f32>
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @regions
// CHECK-NEXT: %0 = scf.if %arg0 -> (i32) {
// CHECK-NEXT: scf.yield %arg1 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %arg2 : i32
// CHECK-NEXT: }
// CHECK-NEXT: %1 = scf.if %arg0 -> (i32) {
// CHECK-NEXT: scf.yield %arg2 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %arg1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %0, %0, %1 : i32, i32, i32
func.func @regions(%c: i1, %x: i32, %y: i32) -> (i32, i32, i32) {
  %0 = scf.if %c -> i32 { scf.yield %x : i32 } else { scf.yield %y : i32 }
  %1 = scf.if %c -> i32 { scf.yield %x : i32 } else { scf.yield %y : i32 }
  %2 = scf.if %c -> i32 { scf.yield %y : i32 } else { scf.yield %x : i32 }
  return %0, %1, %2 : i32, i32, i32
}
