// RUN: irlab-opt %s --allow-unregistered-dialect | FileCheck %s
// RUN: irlab-opt %s --allow-unregistered-dialect --mlir-print-op-generic | irlab-opt --allow-unregistered-dialect | FileCheck %s
// The types, which lose their prefix inside each other.

// CHECK: %0:7 = "t.simple"() : () -> (!llvm.ptr, !llvm.ptr<3>, !llvm.token, !llvm.label, !llvm.metadata, !llvm.void, !llvm.x86_amx)
"t.simple"() : () -> (!llvm.ptr<0>, !llvm.ptr<3>, !llvm.token, !llvm.label, !llvm.metadata, !llvm.void, !llvm.x86_amx)

// CHECK: %1 = "t.nested"() : () -> !llvm.array<2 x struct<packed (ptr, vector<2x!llvm.ptr>, !llvm.ppc_fp128)>>
"t.nested"() : () -> !llvm.array<2 x !llvm.struct<packed (!llvm.ptr, vector<2x!llvm.ptr>, ppc_fp128)>>

// CHECK: %2 = "t.foreign"() : () -> !llvm.struct<(!llvm.array<1 x index>, struct<()>)>
"t.foreign"() : () -> !llvm.struct<(array<1 x index>, struct<()>)>

// CHECK: %3:3 = "t.functions"() : () -> (!llvm.func<void (...)>, !llvm.func<ptr (i8, ...)>, !llvm.func<i1 ()>)
"t.functions"() : () -> (!llvm.func<void (...)>, !llvm.func<ptr (i8, ...)>, !llvm.func<i1 ()>)

// CHECK: %4:2 = "t.target"() : () -> (!llvm.target<"spirv.Event">, !llvm.target<"spirv.Image", !llvm.ptr, i32, 0, 7>)
"t.target"() : () -> (!llvm.target<"spirv.Event">, !llvm.target<"spirv.Image", ptr, i32, 0, 7>)

// CHECK: %5:2 = "t.named"() : () -> (!llvm.struct<"hidden", opaque>, !llvm.struct<"a \22b\22", packed ()>)
"t.named"() : () -> (!llvm.struct<"hidden", opaque>, !llvm.struct<"a \"b\"", packed ()>)

// CHECK: %6 = "t.recursive"() : () -> !llvm.struct<"tree", (i32, array<0 x struct<"tree">>)>
"t.recursive"() : () -> !llvm.struct<"tree", (i32, array<0 x !llvm.struct<"tree">>)>

// CHECK: %7 = "t.mutual"() : () -> !llvm.struct<"even", (struct<"odd", (struct<"even">)>)>
"t.mutual"() : () -> !llvm.struct<"even", (struct<"odd", (struct<"even">)>)>

// CHECK: %8 = "t.from_the_other"() : () -> !llvm.struct<"odd", (struct<"even", (struct<"odd">)>)>
"t.from_the_other"() : () -> !llvm.struct<"odd", (struct<"even", (struct<"odd">)>)>
