// RUN: irlab-opt %s --sroa | FileCheck %s

// CHECK-LABEL: @elements(
// CHECK-COUNT-2: memref.alloca() : memref<i32>
// CHECK-NOT: memref<4xi32>
func.func @elements(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloca() : memref<4xi32>
  memref.store %x, %m[%c0] : memref<4xi32>
  memref.store %x, %m[%c3] : memref<4xi32>
  %r = memref.load %m[%c3] : memref<4xi32>
  return %r : i32
}

// Only the member that is read gets its share of the fill.
// CHECK-LABEL: @filled(
// CHECK: %[[MEMBER:.*]] = llvm.alloca %{{.*}} x i32
// CHECK-NOT: llvm.alloca
// CHECK: %[[TWO:.*]] = llvm.mlir.constant(2 : i32)
// CHECK-NEXT: "llvm.intr.memset"(%[[MEMBER]], %arg0, %[[TWO]])
llvm.func @filled(%byte: i8) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %six = llvm.mlir.constant(6 : i32) : i32
  %p = llvm.alloca %one x !llvm.array<3 x i32> : (i32) -> !llvm.ptr
  "llvm.intr.memset"(%p, %byte, %six) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()
  %second = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<3 x i32>
  %r = llvm.load %second : !llvm.ptr -> i32
  llvm.return %r : i32
}

// CHECK-LABEL: @across_members(
// CHECK: llvm.alloca %{{.*}} x !llvm.struct<(i32, i32)>
llvm.func @across_members() -> i64 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x !llvm.struct<(i32, i32)> : (i32) -> !llvm.ptr
  %r = llvm.load %p : !llvm.ptr -> i64
  llvm.return %r : i64
}
