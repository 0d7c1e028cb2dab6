// RUN: irlab-opt %s --mem2reg | FileCheck %s

// CHECK-LABEL: @counter(
// CHECK-NEXT: cf.br ^bb1(%arg1 : i32)
// CHECK-NEXT: ^bb1(%0: i32):  // 2 preds: ^bb0, ^bb2
// CHECK-NEXT: cf.cond_br %arg0, ^bb2, ^bb3
// CHECK-NEXT: ^bb2:  // pred: ^bb1
// CHECK-NEXT: %1 = arith.addi %0, %arg1 : i32
// CHECK-NEXT: cf.br ^bb1(%1 : i32)
// CHECK-NEXT: ^bb3:  // pred: ^bb1
// CHECK-NEXT: return %0 : i32
func.func @counter(%again: i1, %start: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  memref.store %start, %slot[] : memref<i32>
  cf.br ^head
^head:
  cf.cond_br %again, ^body, ^end
^body:
  %0 = memref.load %slot[] : memref<i32>
  %1 = arith.addi %0, %start : i32
  memref.store %1, %slot[] : memref<i32>
  cf.br ^head
^end:
  %2 = memref.load %slot[] : memref<i32>
  return %2 : i32
}

// A store of one byte needs what the other bytes were, from whichever side.
// CHECK-LABEL: @partial(
// CHECK-NEXT: %0 = llvm.mlir.constant(1 : i32) : i32
// CHECK-NEXT: llvm.cond_br %arg0, ^bb1, ^bb2(%arg1 : i32)
// CHECK-NEXT: ^bb1:  // pred: ^bb0
// CHECK-NEXT: llvm.br ^bb2(%arg2 : i32)
// CHECK-NEXT: ^bb2(%1: i32):  // 2 preds: ^bb0, ^bb1
// CHECK-NEXT: %2 = llvm.zext %arg3 : i8 to i32
// CHECK-NEXT: %3 = llvm.mlir.constant(-256 : i32) : i32
// CHECK-NEXT: %4 = llvm.and %1, %3 : i32
// CHECK-NEXT: %5 = llvm.or %4, %2 : i32
// CHECK-NEXT: %6 = llvm.bitcast %5 : i32 to f32
// CHECK-NEXT: llvm.return %6 : f32
llvm.func @partial(%c: i1, %a: i32, %b: i32, %byte: i8) -> f32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %a, %slot : i32, !llvm.ptr
  llvm.cond_br %c, ^other, ^end
^other:
  llvm.store %b, %slot : i32, !llvm.ptr
  llvm.br ^end
^end:
  llvm.store %byte, %slot : i8, !llvm.ptr
  %0 = llvm.load %slot : !llvm.ptr -> f32
  llvm.return %0 : f32
}

// CHECK-LABEL: @escapes(
// CHECK-NEXT: %alloca = memref.alloca() : memref<i32>
// CHECK-NEXT: memref.store %arg0, %alloca[] : memref<i32>
// CHECK-NEXT: return %alloca : memref<i32>
func.func @escapes(%x: i32) -> memref<i32> {
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  return %slot : memref<i32>
}
