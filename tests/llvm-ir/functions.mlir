// RUN: irlab-opt %s --mlir-to-llvmir --keep-names | FileCheck %s
// RUN: irlab-opt %s --mlir-to-llvmir 2>&1 | FileCheck %s --check-prefix=REMARK

// REMARK: remark: the LLVM IR leaves out what is only a hint: profile data

// CHECK: declare i32 @printf(ptr align 4 noundef, ...) cold "key"="value"
llvm.func @printf(!llvm.ptr {llvm.noundef, llvm.align = 4}, ...) -> i32 attributes {passthrough = ["cold", ["key", "value"]]}

// A phi has one value for each block before it, so the second edge gets a block.
// CHECK: define internal fastcc i32 @pick(i1 %c, i32 %x) {
// CHECK-NEXT: bb0:
// CHECK-NEXT: br i1 %c, label %bb1, label %bb0.1
// CHECK: bb0.1:
// CHECK-NEXT: br label %bb1
// CHECK: bb1:
// CHECK-NEXT: %r = phi i32 [ %x, %bb0 ], [ -1, %bb0.1 ]
// CHECK-NEXT: switch i32 %r, label %bb2 [
// CHECK-NEXT: i32 -22, label %bb2
// CHECK: bb3:
// CHECK-NEXT: ret i32 poison
llvm.func internal fastcc @pick(%c: i1, %x: i32) -> i32 {
  %other = llvm.mlir.constant(-1 : i32) : i32
  llvm.cond_br %c weights([1, 2]), ^join(%x : i32), ^join(%other : i32)
^join(%r: i32):
  llvm.switch %r : i32, ^end [-22: ^end]
^end:
  llvm.return %r : i32
^never(%nothing: i32):
  llvm.return %nothing : i32
}

// CHECK-LABEL: @instructions(
// CHECK: %0 = add nuw nsw i32 %i, %i
// CHECK-NEXT: %1 = fcmp nnan true float %x, %x
// CHECK-NEXT: %2 = select i1 %1, i32 %0, i32 %i
// CHECK-NEXT: %3 = getelementptr inbounds { i8, [4 x i32] }, ptr %p, i32 0, i32 1, i32 %2
// CHECK-NEXT: %4 = load atomic volatile i32, ptr %3 syncscope("one") acquire, align 4
// CHECK-NEXT: %5 = atomicrmw and ptr %p, i32 %4 monotonic
// CHECK-NEXT: %6 = call i32 @llvm.ctlz(i32 %5, i1 true)
// CHECK-NEXT: %7 = call <2 x float> @llvm.masked.load(ptr align 4 %p, <2 x i1> splat (i1 true), <2 x float> poison)
// CHECK-NEXT: %8 = shufflevector <2 x float> %7, <2 x float> %7, <2 x i32> <i32 3, i32 poison>
// CHECK-NEXT: %9 = tail call i32 (ptr, ...) @printf(ptr %p, i32 %6)
// CHECK-NEXT: ret void
llvm.func @instructions(%p: !llvm.ptr, %i: i32, %x: f32) {
  %all = llvm.mlir.constant(dense<true> : vector<2xi1>) : vector<2xi1>
  %0 = llvm.add %i, %i overflow<nsw, nuw> : i32
  %1 = llvm.fcmp "_true" %x, %x {fastmathFlags = #llvm.fastmath<nnan>} : f32
  %2 = llvm.select %1, %0, %i {fastmathFlags = #llvm.fastmath<fast>} : i1, i32
  %3 = llvm.getelementptr inbounds %p[0, 1, %2] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, array<4 x i32>)>
  %4 = llvm.load volatile %3 atomic syncscope("one") acquire {alignment = 4} : !llvm.ptr -> i32
  %5 = llvm.atomicrmw _and %p, %4 monotonic : !llvm.ptr, i32
  %6 = "llvm.intr.ctlz"(%5) <{is_zero_poison = true}> : (i32) -> i32
  %7 = llvm.intr.masked.load %p, %all {alignment = 4 : i32} : (!llvm.ptr, vector<2xi1>) -> vector<2xf32>
  %8 = llvm.shufflevector %7, %7 [3, -1] : vector<2xf32>
  %9 = llvm.call tail @printf(%p, %6) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  llvm.return
}
