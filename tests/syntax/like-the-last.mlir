// RUN: irlab-opt %s --mlir-print-op-generic | FileCheck %s

// A format keeps the types of its latest op. Each op here differs from that in just one way.
func.func @f(%c: i1, %x: i32, %y: i64) {
  // The type of a property.
  // CHECK: "arith.constant"() <{value = 1 : i32}> : () -> i32
  // CHECK-NEXT: "arith.constant"() <{value = 1 : i64}> : () -> i64
  %0 = arith.constant 1 : i32
  %1 = arith.constant 1 : i64
  // A written type.
  // CHECK-NEXT: "arith.addi"{{.*}} : (i32, i32) -> i32
  // CHECK-NEXT: "arith.addi"{{.*}} : (i64, i64) -> i64
  %2 = arith.addi %x, %x : i32
  %3 = arith.addi %y, %y : i64
  // The field of an operand.
  // CHECK-NEXT: operandSegmentSizes = array<i32: 1, 1, 0>
  cf.cond_br %c, ^one(%x : i32), ^none
^none:
  // CHECK: operandSegmentSizes = array<i32: 1, 0, 1>
  cf.cond_br %c, ^none, ^one(%x : i32)
^one(%z: i32):
  return
}
