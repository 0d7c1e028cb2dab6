// RUN: irlab-opt %s --convert-complex-to-standard=complex-range=basic | FileCheck %s
// RUN: irlab-opt %s --convert-complex-to-standard --convert-complex-to-llvm --test-lower-to-llvm | FileCheck %s --check-prefix=LLVM

// CHECK-LABEL: @turn
// CHECK: math.exp %{{.*}} fastmath<contract>
// CHECK: math.cos
// CHECK: arith.divf
// CHECK-NEXT: arith.divf
// CHECK-NEXT: complex.create
// LLVM-LABEL: llvm.func @turn(%arg0: !llvm.struct<(f64, f64)>
// LLVM-NOT: complex.
// LLVM-NOT: unrealized
// LLVM: llvm.return
func.func @turn(%z: complex<f64>, %w: complex<f64>) -> complex<f64> {
  %e = complex.exp %z fastmath<contract> : complex<f64>
  %r = complex.div %e, %w : complex<f64>
  return %r : complex<f64>
}
