// RUN: irlab-opt %s --run-reproducer --convert-func-to-llvm | FileCheck %s

// CHECK: llvm.func @f() {
// CHECK-NEXT: llvm.return
// CHECK-NOT: mlir_reproducer
func.func @f() {
  %unused = arith.constant 1 : i32
  return
}

{-#
  external_resources: {
    mlir_reproducer: { pipeline: "builtin.module(func.func(cse))", disable_threading: false, verify_each: true }
  }
#-}
