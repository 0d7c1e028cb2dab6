// RUN: irlab-opt %s --loop-invariant-code-motion | FileCheck %s

// The loop may not run at all, so only a division that cannot trap leaves it.
// CHECK-LABEL: @divisions(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %c7_i32 = arith.constant 7 : i32
// CHECK-NEXT: %0 = arith.divsi %arg1, %c7_i32 : i32
// CHECK-NEXT: scf.for %arg4 = %c0 to %arg0 step %c1 {
// CHECK-NEXT: %1 = arith.remui %0, %arg2 : i32
// CHECK-NEXT: %2 = llvm.sdiv %arg1, %arg2 : i32
// CHECK-NEXT: %3 = memref.load %arg3[] : memref<i32>
// CHECK-NEXT: memref.store %1, %arg3[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @divisions(%n: index, %a: i32, %b: i32, %m: memref<i32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %c7 = arith.constant 7 : i32
    %0 = arith.divsi %a, %c7 : i32
    %1 = arith.remui %0, %b : i32
    %2 = llvm.sdiv %a, %b : i32
    %3 = memref.load %m[] : memref<i32>
    memref.store %1, %m[] : memref<i32>
  }
  return
}
