// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s
// Globals, functions, and what a module says to the linker.

// CHECK: llvm.comdat @groups {
// CHECK-NEXT: llvm.comdat_selector @one nodeduplicate
// CHECK-NEXT: }
llvm.comdat @groups {
  llvm.comdat_selector @one nodeduplicate
}

// CHECK: llvm.mlir.global private unnamed_addr constant @text("hi\00") {addr_space = 0 : i32}
llvm.mlir.global private unnamed_addr constant @text("hi\00")

// CHECK: llvm.mlir.global weak_odr hidden thread_local @counter(0 : i64) comdat(@groups::@one) {addr_space = 2 : i32, alignment = 8 : i64, section = ".tdata"} : i64
llvm.mlir.global weak_odr hidden thread_local @counter(0 : i64) comdat(@groups::@one) {addr_space = 2 : i32, alignment = 8, section = ".tdata"} : i64

// CHECK: llvm.mlir.global common @zeros(dense<0.000000e+00> : tensor<2xf32>) {addr_space = 0 : i32} : !llvm.array<2 x f32>
llvm.mlir.global common @zeros(dense<0.0> : tensor<2xf32>) : !llvm.array<2 x f32>

// CHECK: llvm.mlir.global internal @pairs() {addr_space = 0 : i32} : !llvm.array<2 x struct<(i8, f32)>> {
// CHECK-NEXT{LITERAL}: %0 = llvm.mlir.constant([[1 : i8, 2.000000e+00 : f32], #llvm.zero]) : !llvm.array<2 x struct<(i8, f32)>>
// CHECK-NEXT: llvm.return %0 : !llvm.array<2 x struct<(i8, f32)>>
// CHECK-NEXT: }
llvm.mlir.global internal @pairs() : !llvm.array<2 x struct<(i8, f32)>> {
  %0 = llvm.mlir.constant([[1 : i8, 2.0 : f32], #llvm.zero]) : !llvm.array<2 x struct<(i8, f32)>>
  llvm.return %0 : !llvm.array<2 x struct<(i8, f32)>>
}

// CHECK: llvm.mlir.alias linkonce protected thread_local local_unnamed_addr @other {dso_local} : !llvm.func<ptr ()> {
// CHECK-NEXT: %0 = llvm.mlir.addressof @pick : !llvm.ptr
// CHECK-NEXT: llvm.return %0 : !llvm.ptr
// CHECK-NEXT: }
llvm.mlir.alias linkonce protected thread_local local_unnamed_addr @other {dso_local} : !llvm.func<ptr ()> {
  %0 = llvm.mlir.addressof @pick : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

// CHECK: llvm.func internal local_unnamed_addr fastcc @pick() -> (!llvm.ptr {llvm.noalias}) vscale_range(1, 16) comdat(@groups::@one) attributes {frame_pointer = #llvm.framePointerKind<"non-leaf">, sym_visibility = "private", target_features = #llvm.target_features<["+sve", "-neon"]>, uwtable_kind = #llvm.uwtableKind<async>} {
// CHECK-NEXT: %0 = llvm.dso_local_equivalent @other : !llvm.ptr
// CHECK-NEXT: llvm.return %0 : !llvm.ptr
// CHECK-NEXT: }
llvm.func internal local_unnamed_addr fastcc @pick() -> (!llvm.ptr {llvm.noalias}) vscale_range(1, 16) comdat(@groups::@one) attributes {frame_pointer = #llvm.framePointerKind<"non-leaf">, sym_visibility = "private", target_features = #llvm.target_features<["+sve", "-neon"]>, uwtable_kind = #llvm.uwtableKind<async>} {
  %0 = llvm.dso_local_equivalent @other : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

// CHECK: llvm.func extern_weak @maybe(...) attributes {memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = write, errnoMem = readwrite, targetMem0 = none, targetMem1 = none>, vec_type_hint = #llvm.vec_type_hint<hint = vector<4xi8>, is_signed = true>}
llvm.func extern_weak @maybe(...) attributes {memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = write, errnoMem = readwrite, targetMem0 = none, targetMem1 = none>, vec_type_hint = #llvm.vec_type_hint<hint = vector<4xi8>, is_signed = true>}

// CHECK: llvm.mlir.ifunc external @fastest : !llvm.func<void ()>, !llvm.ptr @pick
llvm.mlir.ifunc external @fastest : !llvm.func<void ()>, !llvm.ptr @pick

// CHECK: llvm.mlir.ifunc weak hidden unnamed_addr @through_alias : !llvm.func<void ()>, !llvm.ptr @other {dso_local}
llvm.mlir.ifunc weak hidden unnamed_addr @through_alias : !llvm.func<void ()>, !llvm.ptr @other {dso_local}

// CHECK: llvm.mlir.global_ctors ctors = [@pick], priorities = [65535 : i32], data = [#llvm.zero]
llvm.mlir.global_ctors ctors = [@pick], priorities = [65535 : i32], data = [#llvm.zero]

// CHECK: llvm.mlir.global_dtors dtors = [], priorities = [], data = []
llvm.mlir.global_dtors dtors = [], priorities = [], data = []

// CHECK: llvm.linker_options ["-lm"]
llvm.linker_options ["-lm"]

// CHECK: llvm.module_flags [#llvm.mlir.module_flag<max, "PIC Level", 2 : i32>, #llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @pick, count = 18446744073709551615>]>]
llvm.module_flags [#llvm.mlir.module_flag<max, "PIC Level", 2 : i32>, #llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @pick, count = 18446744073709551615>]>]

// CHECK: llvm.module_flags [#llvm.mlir.module_flag<error, "ProfileSummary", #llvm.profile_summary<format = InstrProf, total_count = 9, max_count = 5, max_internal_count = 4, max_function_count = 5, num_counts = 3, num_functions = 1, is_partial_profile = 0, partial_profile_ratio = 5.000000e-01 : f64, detailed_summary = <cut_off = 10, min_count = 5, num_counts = 1>, <cut_off = 90, min_count = 0, num_counts = 3>>>]
llvm.module_flags [#llvm.mlir.module_flag<error, "ProfileSummary", #llvm.profile_summary<format = InstrProf, total_count = 9, max_count = 5, max_internal_count = 4, max_function_count = 5, num_counts = 3, num_functions = 1, is_partial_profile = 0, partial_profile_ratio = 0.5, detailed_summary = <cut_off = 10, min_count = 5, num_counts = 1>, <cut_off = 90, min_count = 0, num_counts = 3>>>]

// CHECK: module attributes {llvm.data_layout = "e-m:e-p270:32:32-i64:64-f80:128-n8:16:32:64-ni:1-Fn32-S128", llvm.dependent_libraries = #llvm.dependent_libraries<"m", "c">, llvm.target = #llvm.target<triple = "x", chip = "y", features = <[]>>} {
// CHECK-NEXT: }
module attributes {llvm.data_layout = "e-m:e-p270:32:32-i64:64-f80:128-n8:16:32:64-ni:1-Fn32-S128", llvm.dependent_libraries = #llvm.dependent_libraries<"m", "c">, llvm.target = #llvm.target<triple = "x", chip = "y", features = <[]>>} {
}
