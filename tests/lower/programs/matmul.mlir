// RUN: irlab-opt %s --convert-scf-to-cf --finalize-memref-to-llvm=use-aligned-alloc --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts | FileCheck %s
// Under `mlir-runner --entry-point-result=i64`, the lowered program prints 212.

// CHECK-NOT: {{(arith|builtin|cf|func|memref|scf)\.[a-z]}}
// CHECK: llvm.func @main() -> i64
// CHECK-NOT: {{(arith|builtin|cf|func|memref|scf)\.[a-z]}}
memref.global "private" constant @matrix : memref<2x3xf32> = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 7.0]]>

func.func @dot(%a: memref<2x3xf32>, %b: memref<3x2xf32, strided<[1, 3]>>, %i: index, %j: index) -> f32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %nothing = arith.constant 0.0 : f32
  %sum = scf.parallel (%k) = (%zero) to (%three) step (%one) init (%nothing) -> f32 {
    %x = memref.load %a[%i, %k] : memref<2x3xf32>
    %y = memref.load %b[%k, %j] : memref<3x2xf32, strided<[1, 3]>>
    %product = arith.mulf %x, %y : f32
    scf.reduce(%product : f32) {
    ^bb0(%p: f32, %q: f32):
      %both = arith.addf %p, %q : f32
      scf.reduce.return %both : f32
    }
  }
  return %sum : f32
}

// The matrix times its transpose is [[14, 35], [35, 90]]; this gives 2 * 90 + 35 - 3.
func.func @main() -> i64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3.0 : f32
  %a = memref.get_global @matrix : memref<2x3xf32>
  %b = memref.transpose %a (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32, strided<[1, 3]>>
  %c = memref.alloc() : memref<2x2xf32>
  scf.forall (%i, %j) in (2, 2) {
    %x = func.call @dot(%a, %b, %i, %j) : (memref<2x3xf32>, memref<3x2xf32, strided<[1, 3]>>, index, index) -> f32
    memref.store %x, %c[%i, %j] : memref<2x2xf32>
  }
  %corner = memref.load %c[%one, %one] : memref<2x2xf32>
  %edge = memref.load %c[%zero, %one] : memref<2x2xf32>
  %twice = arith.addf %corner, %corner : f32
  %sum = arith.addf %twice, %edge : f32
  %less = arith.subf %sum, %three : f32
  %result = arith.fptosi %less : f32 to i64
  return %result : i64
}
