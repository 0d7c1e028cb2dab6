// RUN: irlab-opt %s --mlir-to-llvmir | FileCheck %s

// CHECK: target datalayout = "E-p1:32:32:32"
// CHECK-NEXT: %"a pair" = type { i64, [2 x i8] }
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big", !llvm.ptr<1> = dense<32> : vector<3xi64>>} {
  // CHECK: @text = private constant [4 x i8] c"a\00\22b"
  llvm.mlir.global private constant @text("a\00\"b")
  // CHECK-NEXT: @elsewhere = external thread_local addrspace(1) global i32, align 8
  llvm.mlir.global external thread_local @elsewhere() {addr_space = 1 : i32, alignment = 8} : i32
  // CHECK-NEXT: @floats = internal global [3 x float] [float 0.10000000149011612, float -0.000000e+00, float 0x7FF0000020000000]
  llvm.mlir.global internal @floats(dense<[0.1, -0.0, 0x7F800001]> : tensor<3xf32>) : !llvm.array<3 x f32>
  // CHECK-NEXT: @wide = internal global fp128 0xL00000000000000003FFF800000000000
  llvm.mlir.global internal @wide(1.5 : f128) : f128
  // CHECK-NEXT: @rows = internal global [2 x <2 x i16>] [<2 x i16> <i16 0, i16 -7>, <2 x i16> <i16 0, i16 0>]
  llvm.mlir.global internal @rows(sparse<[[0, 1]], [-7]> : vector<2x2xi16>) : !llvm.array<2 x vector<2xi16>>
  // CHECK-NEXT: @zeros = internal global [4000000000 x i32] zeroinitializer
  llvm.mlir.global internal @zeros(dense<0> : tensor<4000000000xi32>) : !llvm.array<4000000000 x i32>
  // CHECK-NEXT: @computed = global %"a pair" { i64 sub (i64 ptrtoint (ptr @text to i64), i64 9), [2 x i8] [i8 undef, i8 3] }
  llvm.mlir.global @computed() : !llvm.struct<"a pair", (i64, array<2 x i8>)> {
    %0 = llvm.mlir.undef : !llvm.struct<"a pair", (i64, array<2 x i8>)>
    %three = llvm.mlir.constant(3 : i64) : i64
    %nine = llvm.mul %three, %three : i64
    %byte = llvm.trunc %three : i64 to i8
    %text = llvm.mlir.addressof @text : !llvm.ptr
    %address = llvm.ptrtoint %text : !llvm.ptr to i64
    %before = llvm.sub %address, %nine : i64
    %1 = llvm.insertvalue %before, %0[0] : !llvm.struct<"a pair", (i64, array<2 x i8>)>
    %2 = llvm.insertvalue %byte, %1[1, 1] : !llvm.struct<"a pair", (i64, array<2 x i8>)>
    llvm.return %2 : !llvm.struct<"a pair", (i64, array<2 x i8>)>
  }
  // CHECK: @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 5, ptr @start, ptr null }]
  llvm.mlir.global_ctors ctors = [@start], priorities = [5 : i32], data = [#llvm.zero]
  llvm.func @start() {
    llvm.return
  }
}
