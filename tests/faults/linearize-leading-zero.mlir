// RUN: irlab-opt %s --canonicalize | FileCheck %s

// Nothing says that %a is below 3.
// CHECK: affine.linearize_index [%arg0, %arg1] by (5)
func.func @f(%a: index, %b: index) -> index {
  %zero = arith.constant 0 : index
  %r = affine.linearize_index [%zero, %a, %b] by (3, 5) : index
  return %r : index
}
