// RUN: irlab-opt %s --mlir-to-llvmir | FileCheck %s

// Erasing a schedule leaves its module behind.
// CHECK: define void @f()
llvm.func @f() {
  llvm.return
}
module {
  module {
  }
}
