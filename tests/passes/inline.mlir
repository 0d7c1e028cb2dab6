// RUN: irlab-opt %s --inline | FileCheck %s

func.func private @magnitude(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %is_negative = arith.cmpi slt, %x, %c0 : i32
  cf.cond_br %is_negative, ^flip, ^keep
^flip:
  %0 = arith.subi %c0, %x : i32
  return %0 : i32
^keep:
  return %x : i32
}

// CHECK-LABEL: @blocks(
// CHECK-NEXT: %c4_i32 = arith.constant 4 : i32
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %0 = arith.cmpi slt, %arg0, %c0_i32 : i32
// CHECK-NEXT: cf.cond_br %0, ^bb1, ^bb2(%arg0 : i32)
// CHECK-NEXT: ^bb1:  // pred: ^bb0
// CHECK-NEXT: %1 = arith.subi %c0_i32, %arg0 : i32
// CHECK-NEXT: cf.br ^bb2(%1 : i32)
// CHECK-NEXT: ^bb2(%2: i32):  // 2 preds: ^bb0, ^bb1
// CHECK-NEXT: return %2, %c4_i32 : i32, i32
func.func @blocks(%x: i32) -> (i32, i32) {
  %c = arith.constant -4 : i32
  %0 = call @magnitude(%x) : (i32) -> i32
  %1 = call @magnitude(%c) : (i32) -> i32
  return %0, %1 : i32, i32
}

// CHECK-LABEL: @recursive(
// CHECK-NEXT: %0 = call @recursive(%arg0) : (i32) -> i32
// CHECK-NEXT: return %0 : i32
func.func @recursive(%x: i32) -> i32 {
  %0 = call @recursive(%x) : (i32) -> i32
  return %0 : i32
}

// CHECK-LABEL: @changes_its_copy(
// CHECK-NEXT: %0 = llvm.mlir.constant(1 : i64) : i64
// CHECK-NEXT: %1 = llvm.alloca %0 x i64 : (i64) -> !llvm.ptr
// CHECK-NEXT: llvm.store %0, %arg0 : i64, !llvm.ptr
// CHECK-NEXT: llvm.store %1, %arg1 : !llvm.ptr, !llvm.ptr
// CHECK-NEXT: llvm.return
llvm.func @changes_its_copy(%p: !llvm.ptr {llvm.byval = i64}, %q: !llvm.ptr {llvm.noalias}) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %slot = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store %one, %p : i64, !llvm.ptr
  llvm.store %slot, %q : !llvm.ptr, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @passes_by_value(
// CHECK-NEXT: %0 = llvm.mlir.constant(8 : i64) : i64
// CHECK-NEXT: %1 = llvm.mlir.constant(1 : i64) : i64
// CHECK-NEXT: %2 = llvm.alloca %1 x i64 : (i64) -> !llvm.ptr
// CHECK-NEXT: %3 = llvm.alloca %1 x i64 {alignment = 4 : i64} : (i64) -> !llvm.ptr
// CHECK-NEXT: "llvm.intr.memcpy"(%3, %arg0, %0) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
// CHECK-NEXT: llvm.intr.experimental.noalias.scope.decl #alias_scope
// CHECK-NEXT: llvm.intr.lifetime.start %2 : !llvm.ptr
// CHECK-NEXT: llvm.store %1, %3 {noalias_scopes = [#alias_scope]} : i64, !llvm.ptr
// CHECK-NEXT: llvm.store %2, %arg1 {alias_scopes = [#alias_scope]} : !llvm.ptr, !llvm.ptr
// CHECK-NEXT: llvm.intr.lifetime.end %2 : !llvm.ptr
// CHECK-NEXT: llvm.return
llvm.func @passes_by_value(%p: !llvm.ptr, %q: !llvm.ptr) {
  llvm.call @changes_its_copy(%p, %q) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}
