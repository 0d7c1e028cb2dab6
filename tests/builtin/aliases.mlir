// RUN: irlab-opt %s --allow-unregistered-dialect | FileCheck %s --check-prefix=PLAIN
// RUN: irlab-opt %s --allow-unregistered-dialect --mlir-print-debuginfo | FileCheck %s --check-prefix=LOCATED
// Aliases are ordered by depth, then by name, then by first use. Those that only the locations of ops
// need come last.

#shift = affine_map<(i) -> (i + 1)>
!long = tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, memref<2xf32, #shift>>
module {
  "t.op"() {a = distinct[7]<>, b = distinct[3]<[!long]>, c = affine_set<(i) : (i >= 0)>} : () -> () loc(#call)
  "t.op"() {a = loc("callee"("f":1:2)), b = affine_map<() -> (1)>} : () -> () loc(unknown)
} loc("top")
#note = "noted"
#call = loc(callsite("callee"("f":1:2) at fused<#note>["caller"]))

// PLAIN: #loc = loc("f":1:2)
// PLAIN-NEXT: #map = affine_map<(d0) -> (d0 + 1)>
// PLAIN-NEXT: #map1 = affine_map<() -> (1)>
// PLAIN-NEXT: #set = affine_set<(d0) : (d0 >= 0)>
// PLAIN-NEXT: #loc1 = loc("callee"(#loc))
// PLAIN-NEXT: !tuple = tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, memref<2xf32, #map>>
// PLAIN-NEXT: #distinct = distinct[0]<[!tuple]>
// PLAIN-NEXT: module {
// PLAIN-NEXT: "t.op"() {a = distinct[1]<>, b = #distinct, c = #set} : () -> ()
// PLAIN-NEXT: "t.op"() {a = #loc1, b = #map1} : () -> ()
// PLAIN-NEXT: }

// LOCATED: #loc1 = loc("f":1:2)
// LOCATED-NEXT: #map = affine_map<(d0) -> (d0 + 1)>
// LOCATED-NEXT: #map1 = affine_map<() -> (1)>
// LOCATED-NEXT: #set = affine_set<(d0) : (d0 >= 0)>
// LOCATED-NEXT: #loc4 = loc("callee"(#loc1))
// LOCATED-NEXT: !tuple = tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, memref<2xf32, #map>>
// LOCATED-NEXT: #distinct = distinct[0]<[!tuple]>
// LOCATED-NEXT: module {
// LOCATED-NEXT: "t.op"() {a = distinct[1]<>, b = #distinct, c = #set} : () -> () loc(#loc6)
// LOCATED-NEXT: "t.op"() {a = #loc4, b = #map1} : () -> () loc(#loc3)
// LOCATED-NEXT: } loc(#loc)
// LOCATED-NEXT: #loc = loc("top")
// LOCATED-NEXT: #loc2 = loc("caller")
// LOCATED-NEXT: #loc3 = loc(unknown)
// LOCATED-NEXT: #loc5 = loc(fused<"noted">[#loc2])
// LOCATED-NEXT: #loc6 = loc(callsite(#loc4 at #loc5))
