// RUN: not irlab-opt %s --apply-conversion=types=i32=none 2>&1 | FileCheck %s

// CHECK: failed to legalize operation `func.func`
// CHECK: a type cannot hold what its parts become
func.func @f(%x: i32, %buffer: memref<i32>) -> i32 {
  return %x : i32
}
