// RUN: irlab-opt %s --keep-names --canonicalize --allow-unregistered-dialect | FileCheck %s
// RUN: irlab-opt %s --keep-names --canonicalize --allow-unregistered-dialect | irlab-opt --allow-unregistered-dialect

// A folded value hands its name on, and a name that an inlined region brings along gives way.
// CHECK: @f(%flag: i1, %0: i32)
// CHECK-NEXT: %six = arith.constant 6
// CHECK-NEXT: %pair:2 = "demo.two"(%six)
// CHECK-NEXT: %t = "demo.first"(%pair#1)
// CHECK-NEXT: %t_0 = "demo.second"(%0)
// CHECK-NEXT: cf.cond_br %flag, ^again, ^done
// CHECK-NEXT: ^again:
func.func @f(%flag: i1, %0: i32) -> i32 {
  %three = arith.constant 3 : i32
  %six = arith.addi %three, %three : i32
  %pair:2 = "demo.two"(%six) : (i32) -> (i32, i32)
  scf.execute_region {
    %t = "demo.first"(%pair#1) : (i32) -> i32
    scf.yield
  }
  %t = "demo.second"(%0) : (i32) -> i32
  cf.cond_br %flag, ^again, ^done
^again:
  return %0 : i32
^done:
  return %t : i32
}
