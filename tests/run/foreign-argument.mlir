// RUN: not irlab-opt %s --allow-unregistered-dialect --run=f 2>&1 | FileCheck %s

// CHECK: `@f` cannot be called, since no value can be written for argument #1
func.func @f(%x: i32, %table: tensor<2x!other.number>) -> i32 {
  return %x : i32
}
