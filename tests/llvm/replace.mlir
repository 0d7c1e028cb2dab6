// RUN: irlab-opt %s --allow-unregistered-dialect --replace-type="from=f64 to=f32" | FileCheck %s
// Named structs that change get fresh names, and the others keep theirs.

// CHECK: !llvm.struct<"even.1", (struct<"odd.1", (f32, struct<"even.1">)>, struct<"kept", (i8)>)>
"t.mutual"() : () -> !llvm.struct<"even", (struct<"odd", (f64, struct<"even">)>, struct<"kept", (i8)>)>

// CHECK: !llvm.struct<"taken.1", opaque>, !llvm.struct<"taken.2", (f32)>
"t.taken"() : () -> (!llvm.struct<"taken.1", opaque>, !llvm.struct<"taken", (f64)>)

// CHECK: llvm.func @f(!llvm.array<2 x f32>) attributes {vec_type_hint = #llvm.vec_type_hint<hint = f32>}
llvm.func @f(!llvm.array<2 x f64>) attributes {vec_type_hint = #llvm.vec_type_hint<hint = f64>}
