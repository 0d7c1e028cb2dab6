// RUN: irlab-opt %s --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// RUN: irlab-opt %s --allow-unregistered-dialect --mlir-print-local-scope | irlab-opt --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// Locations, in their canonical form.

// CHECK: {a = [loc(unknown), loc("f":1:0), loc("f":1:2), loc("f":1:2 to :5), loc("f":1:2 to 3:4)]}
"t.op"() {a = [loc(unknown), loc("f":1), loc("f":1:2 to 1:2), loc("f":1:2 to 1:5), loc("f":1:2 to 3:4)]} : () -> ()

// CHECK: {a = [loc("n"), loc("n"("f":1:2)), loc(callsite("a" at callsite("b" at unknown)))]}
"t.op"() {a = [loc("n"(unknown)), loc("n"("f":1:2)), loc(callsite("a" at callsite("b" at unknown)))]} : () -> ()

// CHECK: {a = [loc(unknown), loc("a"), loc(fused["a", "b", "c"])]}
"t.op"() {a = [loc(fused[]), loc(fused["a", "a", unknown]), loc(fused[fused["a", "b"], "c"])]} : () -> ()

// CHECK: {a = [loc(fused<1 : i64>[unknown]), loc(fused<1 : i64>["a", "b", fused["c", "d"]])]}
"t.op"() {a = [loc(fused<1>[]), loc(fused<1>["a", fused<1>["b"], fused["c", "d"]])]} : () -> ()
