// RUN: irlab-opt %s --convert-scf-to-cf --finalize-memref-to-llvm --convert-arith-to-llvm --convert-func-to-llvm=use-bare-ptr-memref-call-conv --convert-cf-to-llvm --reconcile-unrealized-casts | FileCheck %s
// Under `mlir-runner --entry-point-result=i64`, the lowered program prints 12586269025.

// CHECK-NOT: {{(arith|builtin|cf|func|memref|scf)\.[a-z]}}
// CHECK: llvm.func @main() -> i64
// CHECK-NOT: {{(arith|builtin|cf|func|memref|scf)\.[a-z]}}
func.func @advance(%pair: memref<2xi64>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %a = memref.load %pair[%zero] : memref<2xi64>
  %b = memref.load %pair[%one] : memref<2xi64>
  %sum, %overflow = arith.addui_extended %a, %b : i64, i1
  %true = arith.constant true
  %fits = arith.xori %overflow, %true : i1
  cf.assert %fits, "the sum overflows"
  memref.store %b, %pair[%zero] : memref<2xi64>
  memref.store %sum, %pair[%one] : memref<2xi64>
  return
}

// The fiftieth Fibonacci number, in a view of bytes and through a function value.
func.func @main() -> i64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %shift = arith.constant 8 : index
  %fifty = arith.constant 50 : index
  %first = arith.constant 0 : i64
  %second = arith.constant 1 : i64
  %bytes = memref.alloc() : memref<24xi8>
  %pair = memref.view %bytes[%shift][] : memref<24xi8> to memref<2xi64>
  memref.store %first, %pair[%zero] : memref<2xi64>
  memref.store %second, %pair[%one] : memref<2xi64>
  %advance = func.constant @advance : (memref<2xi64>) -> ()
  scf.for %i = %zero to %fifty step %one { func.call_indirect %advance(%pair) : (memref<2xi64>) -> () }
  %result = memref.load %pair[%zero] : memref<2xi64>
  return %result : i64
}
