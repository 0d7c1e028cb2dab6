// RUN: irlab-opt %s --canonicalize --cse --allow-unregistered-dialect | FileCheck %s
// In a graph region values may feed each other, and rewriting must still end.

// CHECK: arith.addi
// CHECK: "demo.use"
%one = arith.constant 1 : i32
%a = arith.addi %b, %one : i32
%b = arith.addi %a, %one : i32
"demo.use"(%a) : (i32) -> ()
