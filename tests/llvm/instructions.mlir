// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s
// The instructions, with their flags.

// CHECK: llvm.func @arithmetic(%arg0: i32, %arg1: f32, %arg2: vector<2xi64>, %arg3: !llvm.ptr) {
// CHECK-NEXT: %0 = llvm.add %arg0, %arg0 overflow<nsw, nuw> : i32
// CHECK-NEXT: %1 = llvm.shl %arg2, %arg2 : vector<2xi64>
// CHECK-NEXT: %2 = llvm.sdiv exact %0, %arg0 : i32
// CHECK-NEXT: %3 = llvm.or disjoint %2, %arg0 : i32
// CHECK-NEXT: %4 = llvm.fmul %arg1, %arg1 {fastmathFlags = #llvm.fastmath<nnan, reassoc>} : f32
// CHECK-NEXT: %5 = llvm.icmp "ult" %arg3, %arg3 : !llvm.ptr
// CHECK-NEXT: %6 = llvm.fcmp "_true" %arg1, %4 {fastmathFlags = #llvm.fastmath<fast>} : f32
// CHECK-NEXT: %7 = llvm.select %5, %arg0, %3 : i1, i32
// CHECK-NEXT: %8 = llvm.trunc %7 overflow<nuw> : i32 to i8
// CHECK-NEXT: %9 = llvm.zext nneg %8 : i8 to i64
// CHECK-NEXT: %10 = llvm.inttoptr %9 dereferenceable<bytes = 8, mayBeNull = true> : i64 to !llvm.ptr
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
llvm.func @arithmetic(%i: i32, %f: f32, %v: vector<2xi64>, %p: !llvm.ptr) {
  %0 = llvm.add %i, %i overflow<nuw, nsw> : i32
  %1 = llvm.shl %v, %v overflow<none> : vector<2xi64>
  %2 = llvm.sdiv exact %0, %i : i32
  %3 = llvm.or disjoint %2, %i : i32
  %4 = llvm.fmul %f, %f {fastmathFlags = #llvm.fastmath<reassoc, nnan>} : f32
  %5 = llvm.icmp "ult" %p, %p : !llvm.ptr
  %6 = llvm.fcmp "_true" %f, %4 {fastmathFlags = #llvm.fastmath<fast>} : f32
  %7 = llvm.select %5, %i, %3 : i1, i32
  %8 = llvm.trunc %7 overflow<nuw> : i32 to i8
  %9 = llvm.zext nneg %8 : i8 to i64
  %10 = llvm.inttoptr %9 dereferenceable<bytes = 8, mayBeNull = true> : i64 to !llvm.ptr
  llvm.return
}

// CHECK: llvm.func @aggregates(%arg0: !llvm.struct<(i8, array<2 x f32>)>, %arg1: vector<2xf32>, %arg2: i32) {
// CHECK-NEXT: %0 = llvm.extractvalue %arg0[1, 0] : !llvm.struct<(i8, array<2 x f32>)>
// CHECK-NEXT: %1 = llvm.insertvalue %0, %arg0[1, 1] : !llvm.struct<(i8, array<2 x f32>)>
// CHECK-NEXT: %2 = llvm.insertelement %0, %arg1[%arg2 : i32] : vector<2xf32>
// CHECK-NEXT: %3 = llvm.shufflevector %arg1, %2 [3, -1, 0] : vector<2xf32>
// CHECK-NEXT: %4 = llvm.extractelement %3[%arg2 : i32] : vector<3xf32>
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
llvm.func @aggregates(%s: !llvm.struct<(i8, array<2 x f32>)>, %v: vector<2xf32>, %i: i32) {
  %0 = llvm.extractvalue %s[1, 0] : !llvm.struct<(i8, array<2 x f32>)>
  %1 = llvm.insertvalue %0, %s[1, 1] : !llvm.struct<(i8, array<2 x f32>)>
  %2 = llvm.insertelement %0, %v[%i : i32] : vector<2xf32>
  %3 = llvm.shufflevector %v, %2 [3, -1, 0] : vector<2xf32>
  %4 = llvm.extractelement %3[%i : i32] : vector<3xf32>
  llvm.return
}

// CHECK: llvm.func @memory(%arg0: i64, %arg1: i32) {
// CHECK-NEXT: %0 = llvm.alloca inalloca %arg0 x !llvm.struct<(i8, i32)> {alignment = 16 : i64} : (i64) -> !llvm.ptr<5>
// CHECK-NEXT: %1 = llvm.alloca %arg0 x i8 : (i64) -> !llvm.ptr
// CHECK-NEXT: %2 = llvm.getelementptr inbounds|nuw %0[%arg0, 1] : (!llvm.ptr<5>, i64) -> !llvm.ptr<5>, !llvm.struct<(i8, i32)>
// CHECK-NEXT: %3 = llvm.load volatile %2 atomic syncscope("agent") acquire invariant {alignment = 4 : i64} : !llvm.ptr<5> -> i32
// CHECK-NEXT: llvm.store %3, %1 invariant_group {nontemporal} : i32, !llvm.ptr
// CHECK-NEXT: %4 = llvm.atomicrmw volatile uinc_wrap %1, %arg1 monotonic : !llvm.ptr, i32
// CHECK-NEXT: %5 = llvm.cmpxchg weak %1, %arg1, %4 syncscope("") acq_rel acquire : !llvm.ptr, i32
// CHECK-NEXT: llvm.fence syncscope("agent") seq_cst
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
llvm.func @memory(%n: i64, %x: i32) {
  %0 = llvm.alloca inalloca %n x !llvm.struct<(i8, i32)> {alignment = 16} : (i64) -> !llvm.ptr<5>
  %1 = llvm.alloca %n x i8 {alignment = 0} : (i64) -> !llvm.ptr
  %2 = llvm.getelementptr nuw|inbounds %0[%n, 1] : (!llvm.ptr<5>, i64) -> !llvm.ptr<5>, !llvm.struct<(i8, i32)>
  %3 = llvm.load volatile %2 atomic syncscope("agent") acquire invariant {alignment = 4} : !llvm.ptr<5> -> i32
  llvm.store %3, %1 invariant_group {nontemporal} : i32, !llvm.ptr
  %4 = llvm.atomicrmw volatile uinc_wrap %1, %x monotonic : !llvm.ptr, i32
  %5 = llvm.cmpxchg weak %1, %x, %4 syncscope("") acq_rel acquire : !llvm.ptr, i32
  llvm.fence syncscope("agent") seq_cst
  llvm.return
}

// CHECK: llvm.func @branches(%arg0: i1, %arg1: i8) {
// CHECK-NEXT: llvm.cond_br %arg0 weights([1, 9]), ^bb1, ^bb3(%arg1 : i8)
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: llvm.switch %arg1 : i8, ^bb2 [
// CHECK-NEXT: -1: ^bb3(%arg1 : i8),
// CHECK-NEXT: 7: ^bb2
// CHECK-NEXT: ] {branch_weights = array<i32: 1, 2, 3>}
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %0 = llvm.blockaddress <function = @branches, tag = <id = 1>> : !llvm.ptr
// CHECK-NEXT: llvm.indirectbr %0 : !llvm.ptr, [
// CHECK-NEXT: ^bb3(%arg1 : i8),
// CHECK-NEXT: ^bb2
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb3(%1: i8):
// CHECK-NEXT: llvm.blocktag <id = 1>
// CHECK-NEXT: llvm.unreachable
// CHECK-NEXT: }
llvm.func @branches(%c: i1, %x: i8) {
  llvm.cond_br %c weights([1, 9]), ^choose, ^end(%x : i8)
^choose:
  llvm.switch %x : i8, ^jump [-1: ^end(%x : i8), 7: ^jump] {branch_weights = array<i32: 1, 2, 3>}
^jump:
  %to = llvm.blockaddress <function = @branches, tag = <id = 1>> : !llvm.ptr
  llvm.indirectbr %to : !llvm.ptr, [^end(%x : i8), ^jump]
^end(%y: i8):
  llvm.blocktag <id = 1>
  llvm.unreachable
}

// CHECK: llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @printf(!llvm.ptr, ...) -> i32

// The `invoke` keeps each operand in its place. mlir-opt swaps those of its bundle and its successor.
// CHECK: llvm.func @calls(%arg0: !llvm.ptr, %arg1: i32) attributes {personality = @printf} {
// CHECK-NEXT: %0 = llvm.call fastcc tail @printf(%arg0, %arg1) vararg(!llvm.func<i32 (ptr, ...)>) ["deopt"(%arg1 : i32), "cold"()] : (!llvm.ptr {llvm.nonnull}, i32) -> (i32 {llvm.noundef})
// CHECK-NEXT: llvm.call %arg0(%0) {no_unwind} : !llvm.ptr, (i32) -> ()
// CHECK-NEXT: %1 = llvm.call_intrinsic "llvm.ctpop"(%arg1) ["tag"(%arg0 : !llvm.ptr)] : (i32) -> i32
// CHECK-NEXT: llvm.inline_asm has_side_effects tail_call_kind = <tail> asm_dialect = intel "nop", ""  : () -> ()
// CHECK-NEXT: %2 = llvm.inline_asm "bswap $0", "=r,r" %arg1 : (i32) -> i32
// CHECK-NEXT: %3 = llvm.mlir.zero : !llvm.ptr
// CHECK-NEXT: %4 = llvm.invoke coldcc %arg0(%arg1) to ^bb1(%2 : i32) unwind ^bb2 ["tag"(%1 : i32)] {branch_weights = array<i32: 9, 1>} : !llvm.ptr, (i32) -> i64
// CHECK-NEXT: ^bb1(%5: i32):
// CHECK-NEXT: llvm.return
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %6 = llvm.landingpad cleanup (catch %3 : !llvm.ptr) : !llvm.struct<(ptr, i32)>
// CHECK-NEXT: llvm.resume %6 : !llvm.struct<(ptr, i32)>
// CHECK-NEXT: }
llvm.func @calls(%p: !llvm.ptr, %x: i32) attributes {personality = @printf} {
  %0 = llvm.call fastcc tail @printf(%p, %x) vararg(!llvm.func<i32 (ptr, ...)>) ["deopt"(%x : i32), "cold"()] : (!llvm.ptr {llvm.nonnull}, i32) -> (i32 {llvm.noundef})
  llvm.call %p(%0) {no_unwind} : !llvm.ptr, (i32) -> ()
  %1 = llvm.call_intrinsic "llvm.ctpop"(%x) ["tag"(%p : !llvm.ptr)] : (i32) -> i32
  llvm.inline_asm has_side_effects tail_call_kind = <tail> asm_dialect = intel "nop", "" : () -> ()
  %2 = llvm.inline_asm "bswap $0", "=r,r" %x : (i32) -> i32
  %null = llvm.mlir.zero : !llvm.ptr
  %3 = llvm.invoke coldcc %p(%x) to ^done(%2 : i32) unwind ^pad ["tag"(%1 : i32)] {branch_weights = array<i32: 9, 1>} : !llvm.ptr, (i32) -> i64
^done(%y: i32):
  llvm.return
^pad:
  %4 = llvm.landingpad cleanup (catch %null : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.resume %4 : !llvm.struct<(ptr, i32)>
}

// CHECK-LABEL: @far_jump(
// CHECK-NEXT: llvm.indirectbr %arg0 : <3>, [
llvm.func @far_jump(%to: !llvm.ptr<3>) {
  llvm.indirectbr %to : <3>, [^end]
^end:
  llvm.return
}
