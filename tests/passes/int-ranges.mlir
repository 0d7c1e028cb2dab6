// RUN: irlab-opt %s --int-range-optimizations | FileCheck %s
// RUN: irlab-opt %s --arith-unsigned-when-equivalent | FileCheck %s --check-prefix=UNSIGNED

// CHECK-LABEL: @in_a_loop(
// CHECK: memref.store %true, %arg0[%arg1]
func.func @in_a_loop(%m: memref<8xi1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %is_inside = arith.cmpi slt, %i, %c8 : index
    memref.store %is_inside, %m[%i] : memref<8xi1>
  }
  return
}

// The sum may wrap, unless its flag says otherwise.
// CHECK-LABEL: @wrapping(
// CHECK: %[[UNSURE:.*]] = arith.cmpi sgt
// CHECK: return %[[UNSURE]], %true
func.func @wrapping(%x: i8) -> (i1, i1) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %natural = arith.maxsi %x, %zero : i8
  %wraps = arith.addi %natural, %one : i8
  %grows = arith.addi %natural, %one overflow<nsw> : i8
  %unsure = arith.cmpi sgt, %wraps, %zero : i8
  %sure = arith.cmpi sgt, %grows, %zero : i8
  return %unsure, %sure : i1, i1
}

// UNSIGNED-LABEL: @quotients(
// UNSIGNED: arith.divui
// UNSIGNED: arith.divsi %arg0
func.func @quotients(%x: i32) -> (i32, i32) {
  %three = arith.constant 3 : i32
  %natural = arith.maxsi %x, %three : i32
  %a = arith.divsi %natural, %three : i32
  %b = arith.divsi %x, %three : i32
  return %a, %b : i32, i32
}
