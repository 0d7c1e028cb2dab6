// RUN: irlab-opt %s --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts | FileCheck %s
// Under `mlir-runner --entry-point-result=i64`, the lowered program prints 111.

// CHECK-NOT: {{(arith|builtin|cf|func|memref|scf)\.[a-z]}}
// CHECK: llvm.func @main() -> i64
// CHECK-NOT: {{(arith|builtin|cf|func|memref|scf)\.[a-z]}}
func.func @halve(%n: i64) -> (i64, index) {
  %two = arith.constant 2 : i64
  %half = arith.floordivsi %n, %two : i64
  %rest = arith.remsi %n, %two : i64
  %parity = arith.index_cast %rest : i64 to index
  return %half, %parity : i64, index
}

// The steps from 27 down to 1.
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %start = arith.constant 27 : i64
  %steps = memref.alloca() : memref<i64>
  memref.store %zero, %steps[] : memref<i64>
  %end = scf.while (%n = %start) : (i64) -> i64 {
    %goes_on = arith.cmpi ne, %n, %one : i64
    scf.condition(%goes_on) %n : i64
  } do {
  ^bb0(%n: i64):
    %before = memref.atomic_rmw addi %one, %steps[] : (i64, memref<i64>) -> i64
    %half, %parity = func.call @halve(%n) : (i64) -> (i64, index)
    %next = scf.index_switch %parity -> i64
    case 0 { scf.yield %half : i64 }
    default {
      %triple = arith.muli %n, %three : i64
      %odd = arith.addi %triple, %one : i64
      scf.yield %odd : i64
    }
    scf.yield %next : i64
  }
  %count = memref.load %steps[] : memref<i64>
  return %count : i64
}
