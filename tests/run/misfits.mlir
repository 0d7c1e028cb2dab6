// Values that do not have the type that the program claims stop a run, or are taken as that type.
// RUN: not irlab-opt %s --run=short_struct 2>&1 | FileCheck %s --check-prefix=SHORT
// RUN: irlab-opt %s --run=wide_integer | FileCheck %s --check-prefix=WIDE
// RUN: not irlab-opt %s --run=takes_struct --args='[sparse<[[0, 0]], [1]> : tensor<2000000000x2000000000xi32>]' 2>&1 | FileCheck %s --check-prefix=HUGE

// SHORT: error: `llvm.insertvalue` is given a value that does not have its type
func.func @short_struct() {
  %lanes = arith.constant dense<1> : vector<4xi32>
  %one = arith.constant 1 : i32
  %halves = "llvm.intr.vector.deinterleave2"(%lanes) : (vector<4xi32>) -> !llvm.struct<(i32, i32, i32)>
  %changed = llvm.insertvalue %one, %halves[2] : !llvm.struct<(i32, i32, i32)>
  return
}

// WIDE: 5 : i32
func.func @wide_integer() -> i32 {
  %wide = arith.constant 0x100000000000000000005 : i128
  %one = arith.constant 1 : i32
  %narrow = "llvm.intr.abs"(%wide) <{is_int_min_poison = false}> : (i128) -> i32
  %larger = arith.maxsi %narrow, %one : i32
  return %larger : i32
}

// HUGE: error: argument #0 of `@takes_struct` must be of type
func.func @takes_struct(%fields: !llvm.struct<(i32)>) {
  return
}
