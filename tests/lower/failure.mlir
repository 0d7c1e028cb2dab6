// RUN: not irlab-opt %s --convert-scf-to-cf --mlir-print-ir-after-failure 2>&1 | FileCheck %s
// The loop that was lowered before the failure is back as it was.

// CHECK-DAG: error: failed to legalize operation `scf.forall`
// CHECK-DAG: `lower_forall` missed: it has shared outputs, so it must be bufferized first
// CHECK-DAG: scf.for %arg2 = %arg0 to %arg0 step %arg0 {
func.func @f(%n: index, %t: tensor<4xf32>) -> tensor<4xf32> {
  scf.for %i = %n to %n step %n {}
  %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {}
  return %r : tensor<4xf32>
}
