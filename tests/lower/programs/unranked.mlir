// RUN: irlab-opt %s --convert-scf-to-cf --finalize-memref-to-llvm --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts | FileCheck %s
// Under `mlir-runner --entry-point-result=i64`, the lowered program prints 92.

// CHECK-NOT: {{(arith|builtin|cf|func|memref|scf)\.[a-z]}}
// CHECK: llvm.func @main() -> i64
// CHECK-NOT: {{(arith|builtin|cf|func|memref|scf)\.[a-z]}}
func.func @squares(%n: index) -> memref<*xi64> attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %list = memref.alloc(%n) : memref<?xi64>
  scf.for %i = %zero to %n step %one {
    %x = arith.index_cast %i : index to i64
    %square = arith.muli %x, %x : i64
    memref.store %square, %list[%i] : memref<?xi64>
  }
  %any = memref.cast %list : memref<?xi64> to memref<*xi64>
  return %any : memref<*xi64>
}

// The size 10, the rank 1, and the square of 9, by way of a reshape and a copy.
func.func @main() -> i64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %four = arith.constant 4 : index
  %five = arith.constant 5 : index
  %ten = arith.constant 10 : index
  %any = call @squares(%ten) : (index) -> memref<*xi64>
  %shape = memref.alloca(%two) : memref<?xindex>
  memref.store %two, %shape[%zero] : memref<?xindex>
  memref.store %five, %shape[%one] : memref<?xindex>
  %reshaped = memref.reshape %any(%shape) : (memref<*xi64>, memref<?xindex>) -> memref<*xi64>
  %rows = memref.cast %reshaped : memref<*xi64> to memref<2x5xi64>
  %copy = memref.alloca() : memref<2x5xi64>
  memref.copy %rows, %copy : memref<2x5xi64> to memref<2x5xi64>
  %last = memref.load %copy[%one, %four] : memref<2x5xi64>
  %size = memref.dim %any, %zero : memref<*xi64>
  %rank = memref.rank %any : memref<*xi64>
  %both = arith.addi %size, %rank : index
  %small = arith.index_cast %both : index to i64
  %result = arith.addi %last, %small : i64
  return %result : i64
}
