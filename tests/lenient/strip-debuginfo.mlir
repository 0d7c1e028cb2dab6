// RUN: irlab-opt %s --lenient --strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK: foo.func @f(%x: i32 loc(unknown))
// CHECK-NOT: secret
foo.func @f(%x: i32 loc("secret.py":1:2)) {
  foo.return loc("secret.py":2:2)
}
