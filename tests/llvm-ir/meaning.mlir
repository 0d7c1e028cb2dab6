// RUN: irlab-opt %s --mlir-to-llvmir --keep-names --split-input-file | FileCheck %s

// With no alignment, LLVM would take that of the machine, which for `i128` may be 16.
// CHECK-LABEL: @aligned
// CHECK: alloca i64, i32 %n, align 8
// CHECK-NEXT: load i128, ptr %p, align 4
// CHECK-NEXT: store i128 %wide, ptr %p, align 4
// CHECK-NEXT: load <3 x float>, ptr %p, align 16
// CHECK-NEXT: load { i8, [2 x double] }, ptr %p, align 8
// CHECK-NEXT: load <{ i8, i32 }>, ptr %p, align 1
// CHECK-NEXT: fence acquire, !mmra ![[TAG:[0-9]+]]
// CHECK-NEXT: call nnan { float, float } @llvm.sincos(float %x)
llvm.func @aligned(%p: !llvm.ptr, %n: i32, %x: f32) {
  %slot = llvm.alloca %n x i64 : (i32) -> !llvm.ptr
  %wide = llvm.load %p : !llvm.ptr -> i128
  llvm.store %wide, %p : i128, !llvm.ptr
  %lanes = llvm.load %p : !llvm.ptr -> vector<3xf32>
  %loose = llvm.load %p : !llvm.ptr -> !llvm.struct<(i8, array<2 x f64>)>
  %packed = llvm.load %p : !llvm.ptr -> !llvm.struct<packed (i8, i32)>
  llvm.fence acquire {llvm.mmra = #llvm.mmra_tag<"as":"local">}
  %both = llvm.intr.sincos(%x) {fastmathFlags = #llvm.fastmath<nnan>} : (f32) -> !llvm.struct<(f32, f32)>
  llvm.return
}

// CHECK: define ptx_kernel void @nvidia() "nvvm.maxntid"="8,4" {
llvm.func @nvidia() attributes {nvvm.kernel, nvvm.maxntid = array<i32: 8, 4>} { llvm.return }
// CHECK: define amdgpu_kernel void @amd() "amdgpu-flat-work-group-size"="1,256"
llvm.func @amd() attributes {rocdl.kernel} { llvm.return }
// CHECK: define void @opencl() !reqd_work_group_size ![[SIZES:[0-9]+]] {
llvm.func @opencl() attributes {reqd_work_group_size = array<i32: 4, 2, 1>} { llvm.return }

// CHECK: @allocate(i64) allocsize(0) allockind("alloc,zeroed") memory(none, inaccessiblemem: readwrite) uwtable(sync) sanitize_type
llvm.func @allocate(i64) -> !llvm.ptr attributes {passthrough = [
  ["allocsize", "4294967295"], ["allockind", "0x11"], ["memory", "12"], ["uwtable", "1"], "sanitize_type"]}

// CHECK-DAG: ![[TAG]] = !{!"as", !"local"}
// CHECK-DAG: ![[SIZES]] = !{i32 4, i32 2, i32 1}

// -----

// CHECK: target datalayout = "Fn32-i64:128"
// CHECK: load i128, ptr %p, align 16
module attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<128> : vector<1xi64>,
    "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<32, function_dependent = true>>} {
  llvm.func @f(%p: !llvm.ptr) {
    %wide = llvm.load %p : !llvm.ptr -> i128
    llvm.return
  }
}

// -----

// CHECK: @widened = global double 2.250000e+00
llvm.mlir.global @widened() : f64 {
  %x = llvm.mlir.constant(1.5 : f32) : f32
  %square = llvm.fmul %x, %x : f32
  %wide = llvm.fpext %square : f32 to f64
  llvm.return %wide : f64
}
// CHECK-NEXT: @compared = global <2 x i1> <i1 true, i1 false>
llvm.mlir.global @compared() : vector<2xi1> {
  %a = llvm.mlir.constant(dense<[1, -1]> : vector<2xi8>) : vector<2xi8>
  %b = llvm.mlir.constant(dense<5> : vector<2xi8>) : vector<2xi8>
  %less = llvm.icmp "ult" %a, %b : vector<2xi8>
  llvm.return %less : vector<2xi1>
}
// CHECK-NEXT: @undefined = global i8 poison
llvm.mlir.global @undefined() : i8 {
  %nine = llvm.mlir.constant(9 : i8) : i8
  %shifted = llvm.shl %nine, %nine : i8
  llvm.return %shifted : i8
}
// CHECK-NEXT: @chosen = global ptr @widened
llvm.mlir.global @chosen() : !llvm.ptr {
  %address = llvm.mlir.addressof @widened : !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %exists = llvm.icmp "ne" %address, %null : !llvm.ptr
  %chosen = llvm.select %exists, %address, %null : i1, !llvm.ptr
  llvm.return %chosen : !llvm.ptr
}
