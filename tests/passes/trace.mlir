// RUN: irlab-opt %s --canonicalize --cse --trace-rewrites -o %t 2>&1 | FileCheck %s
// RUN: irlab-opt %s --canonicalize --cse --trace-rewrites | FileCheck %s --check-prefix=RESULT
// RUN: irlab-opt %s --canonicalize --cse | FileCheck %s --check-prefix=RESULT

// RESULT: %[[SUM:.*]] = arith.addi %arg0, %c2_i32
// RESULT-NEXT: %[[SQUARE:.*]] = arith.muli %[[SUM]], %[[SUM]]
// RESULT-NEXT: return %[[SQUARE]], %[[SQUARE]]
func.func @f(%x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  // CHECK: canonicalize: fold on `arith.addi` at [[@LINE+1]]:11
  %same = arith.addi %x, %zero : i32
  %next = arith.addi %same, %one : i32
  // CHECK: canonicalize: add_to_sum on `arith.addi` at [[@LINE+1]]:10
  %sum = arith.addi %next, %one : i32
  %a = arith.muli %sum, %sum : i32
  // CHECK: cse: {{.*}} on `arith.muli` at [[@LINE+1]]:8
  %b = arith.muli %sum, %sum : i32
  return %a, %b : i32, i32
}
