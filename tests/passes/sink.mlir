// RUN: irlab-opt %s --control-flow-sink | FileCheck %s

// CHECK-LABEL: @sides(
// CHECK-NEXT: %0 = arith.addi %arg1, %arg1 : i32
// CHECK-NEXT: %1 = memref.load %arg2[] : memref<i32>
// CHECK-NEXT: %2 = scf.if %arg0 -> (i32) {
// CHECK-NEXT: %3 = arith.muli %arg1, %0 : i32
// CHECK-NEXT: %4 = arith.subi %3, %arg1 : i32
// CHECK-NEXT: scf.yield %4 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: %3 = arith.andi %0, %1 : i32
// CHECK-NEXT: scf.yield %3 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %2 : i32
func.func @sides(%c: i1, %a: i32, %m: memref<i32>) -> i32 {
  %both = arith.addi %a, %a : i32
  %first = arith.muli %a, %both : i32
  %second = arith.subi %first, %a : i32
  %read = memref.load %m[] : memref<i32>
  %0 = scf.if %c -> i32 {
    scf.yield %second : i32
  } else {
    %1 = arith.andi %both, %read : i32
    scf.yield %1 : i32
  }
  return %0 : i32
}
