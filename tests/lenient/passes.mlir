// RUN: irlab-opt %s --lenient --canonicalize --cse --symbol-dce | FileCheck %s --check-prefixes=CHECK,KEPT
// RUN: irlab-opt %s --assume-pure=net --canonicalize --cse --symbol-dce | FileCheck %s --check-prefixes=CHECK,PURE

// CHECK-NOT: @forgotten
func.func private @forgotten()
// CHECK: func.func private @mentioned
func.func private @mentioned()

// CHECK-LABEL: func.func @f
func.func @f(%x: i32) -> i32 {
  // KEPT-NEXT: %0 = net.square %arg0
  // KEPT-NEXT: %1 = net.square %arg0
  // KEPT-NEXT: %2 = net.cube %arg0
  // KEPT-NEXT: %3 = "net.root"(%arg0)
  // KEPT-NEXT: net.log %0, %1 to @mentioned
  // PURE-NEXT: %0 = net.square %arg0
  // PURE-NEXT: net.log %0, %0 to @mentioned
  %a = net.square %x
  %b = net.square %x
  %dead = net.cube %x
  %generic = "net.root"(%x) : (i32) -> i32
  %zero = arith.constant 0 : i32
  %sum = arith.addi %b, %zero : i32
  net.log %a, %sum to @mentioned
  // CHECK-NEXT: = other.unused %arg0
  %other = other.unused %x
  // CHECK-NEXT: = net.choose {
  // CHECK-NEXT: %c6_i32 = arith.constant 6 : i32
  // CHECK-NEXT: net.yield %c6_i32
  %chosen = net.choose {
    %three = arith.constant 3 : i32
    %six = arith.addi %three, %three : i32
    net.yield %six
  } else {
    net.yield %x
  }
  return %sum : i32
}

// CHECK-LABEL: net.func @bare
net.func @bare(%x: i32) {
  // KEPT-NEXT: %0 = fork %x
  // CHECK-NEXT: sink %x
  %dead = fork %x
  sink %x
} else {
  net.end
}
