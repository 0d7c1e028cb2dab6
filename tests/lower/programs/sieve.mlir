// RUN: irlab-opt %s --convert-scf-to-cf --finalize-memref-to-llvm --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts | FileCheck %s
// Under `mlir-runner --entry-point-result=i64`, the lowered program prints 168.

// CHECK-NOT: {{(arith|builtin|cf|func|memref|scf)\.[a-z]}}
// CHECK: llvm.func @main() -> i64
// CHECK-NOT: {{(arith|builtin|cf|func|memref|scf)\.[a-z]}}
func.func @strike(%composite: memref<?xi1>, %prime: index) {
  %zero = arith.constant 0 : index
  %true = arith.constant true
  %limit = memref.dim %composite, %zero : memref<?xi1>
  %square = arith.muli %prime, %prime : index
  scf.for %i = %square to %limit step %prime { memref.store %true, %composite[%i] : memref<?xi1> }
  return
}

// The primes below 1000.
func.func @main() -> i64 {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %limit = arith.constant 1000 : index
  %false = arith.constant false
  %none = arith.constant 0 : i64
  %another = arith.constant 1 : i64
  %composite = memref.alloc(%limit) {alignment = 64} : memref<?xi1>
  scf.for %i = %two to %limit step %one { memref.store %false, %composite[%i] : memref<?xi1> }
  %count = scf.for %i = %two to %limit step %one iter_args(%found = %none) -> i64 {
    %skip = memref.load %composite[%i] : memref<?xi1>
    %next = scf.if %skip -> i64 {
      scf.yield %found : i64
    } else {
      func.call @strike(%composite, %i) : (memref<?xi1>, index) -> ()
      %more = arith.addi %found, %another : i64
      scf.yield %more : i64
    }
    scf.yield %next : i64
  }
  memref.dealloc %composite : memref<?xi1>
  return %count : i64
}
