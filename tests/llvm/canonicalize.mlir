// RUN: irlab-opt %s --canonicalize | FileCheck %s
// The folds.

// CHECK: llvm.func @integers() -> i64 {
// CHECK-NEXT: %0 = llvm.mlir.constant(129 : i64) : i64
// CHECK-NEXT: llvm.return %0 : i64
// CHECK-NEXT: }
llvm.func @integers() -> i64 {
  %one = llvm.mlir.constant(1 : i8) : i8
  %seven = llvm.mlir.constant(7 : i8) : i8
  %high = llvm.shl %one, %seven : i8
  %both = llvm.or %high, %one : i8
  %wide = llvm.zext %both : i8 to i64
  llvm.return %wide : i64
}

// CHECK: llvm.func @shift_too_far() -> i8 {
// CHECK-NEXT: %0 = llvm.mlir.constant(8 : i8) : i8
// CHECK-NEXT: %1 = llvm.shl %0, %0 : i8
// CHECK-NEXT: llvm.return %1 : i8
// CHECK-NEXT: }
llvm.func @shift_too_far() -> i8 {
  %eight = llvm.mlir.constant(8 : i8) : i8
  %0 = llvm.shl %eight, %eight : i8
  llvm.return %0 : i8
}

// CHECK: func.func @equality(%arg0: i32, %arg1: vector<2xi8>) -> (i1, vector<2xi1>) {
// CHECK-NEXT: %0 = llvm.mlir.constant(false) : i1
// CHECK-NEXT: %1 = llvm.mlir.constant(dense<true> : vector<2xi1>) : vector<2xi1>
// CHECK-NEXT: return %0, %1 : i1, vector<2xi1>
// CHECK-NEXT: }
func.func @equality(%n: i32, %v: vector<2xi8>) -> (i1, vector<2xi1>) {
  %null = llvm.mlir.zero : !llvm.ptr
  %slot = llvm.alloca %n x i8 : (i32) -> !llvm.ptr
  %0 = llvm.icmp "eq" %null, %slot : !llvm.ptr
  %1 = llvm.icmp "eq" %v, %v : vector<2xi8>
  return %0, %1 : i1, vector<2xi1>
}

// CHECK: func.func @casts(%arg0: i32) -> (i32, vector<4xi8>) {
// CHECK-NEXT: %0 = llvm.bitcast %arg0 : i32 to vector<4xi8>
// CHECK-NEXT: return %arg0, %0 : i32, vector<4xi8>
// CHECK-NEXT: }
func.func @casts(%x: i32) -> (i32, vector<4xi8>) {
  %0 = llvm.bitcast %x : i32 to f32
  %1 = llvm.bitcast %0 : f32 to i32
  %2 = llvm.bitcast %0 : f32 to vector<4xi8>
  return %1, %2 : i32, vector<4xi8>
}

// CHECK: func.func @addresses(%arg0: !llvm.ptr) -> (!llvm.ptr, !llvm.ptr) {
// CHECK-NEXT: %0 = llvm.mlir.constant(268435456 : i64) : i64
// CHECK-NEXT: %1 = llvm.getelementptr %arg0[%0, 0] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<2 x f32>
// CHECK-NEXT: return %arg0, %1 : !llvm.ptr, !llvm.ptr
// CHECK-NEXT: }
func.func @addresses(%p: !llvm.ptr) -> (!llvm.ptr, !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : index) : i64
  %huge = llvm.mlir.constant(268435456 : i64) : i64
  %0 = llvm.getelementptr %p[%zero] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %1 = llvm.getelementptr %p[%huge, %zero] : (!llvm.ptr, i64, i64) -> !llvm.ptr, !llvm.array<2 x f32>
  return %0, %1 : !llvm.ptr, !llvm.ptr
}

// CHECK: func.func @members(%arg0: !llvm.array<2 x array<2 x i8>>, %arg1: !llvm.array<2 x i8>, %arg2: i8) -> (i8, i8, !llvm.array<2 x i8>) {
// CHECK-NEXT: %0 = llvm.insertvalue %arg2, %arg1[1] : !llvm.array<2 x i8>
// CHECK-NEXT: %1 = llvm.insertvalue %0, %arg0[0] : !llvm.array<2 x array<2 x i8>>
// CHECK-NEXT: %2 = llvm.insertvalue %arg2, %1[1, 1] : !llvm.array<2 x array<2 x i8>>
// CHECK-NEXT: %3 = llvm.extractvalue %arg0[1, 0] : !llvm.array<2 x array<2 x i8>>
// CHECK-NEXT: %4 = llvm.extractvalue %2[1] : !llvm.array<2 x array<2 x i8>>
// CHECK-NEXT: return %arg2, %3, %4 : i8, i8, !llvm.array<2 x i8>
// CHECK-NEXT: }
func.func @members(%s: !llvm.array<2 x array<2 x i8>>, %row: !llvm.array<2 x i8>, %x: i8) -> (i8, i8, !llvm.array<2 x i8>) {
  %filled = llvm.insertvalue %x, %row[1] : !llvm.array<2 x i8>
  %a = llvm.insertvalue %filled, %s[0] : !llvm.array<2 x array<2 x i8>>
  %b = llvm.insertvalue %x, %a[1, 1] : !llvm.array<2 x array<2 x i8>>
  %inserted = llvm.extractvalue %b[0, 1] : !llvm.array<2 x array<2 x i8>>
  %untouched = llvm.extractvalue %b[1, 0] : !llvm.array<2 x array<2 x i8>>
  %overlapping = llvm.extractvalue %b[1] : !llvm.array<2 x array<2 x i8>>
  return %inserted, %untouched, %overlapping : i8, i8, !llvm.array<2 x i8>
}

// CHECK: func.func @constant_members() -> (i8, f32, i8) {
// CHECK-NEXT: %0 = llvm.mlir.constant(4 : i8) : i8
// CHECK-NEXT: %1 = llvm.mlir.constant(2.500000e+00 : f32) : f32
// CHECK-NEXT: %2 = llvm.mlir.poison : i8
// CHECK-NEXT: return %0, %1, %2 : i8, f32, i8
// CHECK-NEXT: }
func.func @constant_members() -> (i8, f32, i8) {
  %dense = llvm.mlir.constant(dense<[3, 4]> : tensor<2xi8>) : !llvm.array<2 x i8>
  %pair = llvm.mlir.constant([1 : i8, 2.5 : f32]) : !llvm.struct<(i8, f32)>
  %poison = llvm.mlir.poison : !llvm.array<2 x i8>
  %0 = llvm.extractvalue %dense[1] : !llvm.array<2 x i8>
  %1 = llvm.extractvalue %pair[1] : !llvm.struct<(i8, f32)>
  %2 = llvm.extractvalue %poison[0] : !llvm.array<2 x i8>
  return %0, %1, %2 : i8, f32, i8
}

// CHECK: llvm.func @only_effects_stay(%arg0: !llvm.ptr) {
// CHECK-NEXT: %0 = llvm.load volatile %arg0 : !llvm.ptr -> i16
// CHECK-NEXT: %1 = llvm.load %arg0 atomic monotonic {alignment = 8 : i64} : !llvm.ptr -> i64
// CHECK-NEXT: llvm.inline_asm has_side_effects "kept", ""  : () -> ()
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
llvm.func @only_effects_stay(%p: !llvm.ptr) {
  %0 = llvm.load %p : !llvm.ptr -> i8
  %1 = llvm.load volatile %p : !llvm.ptr -> i16
  %2 = llvm.load %p atomic unordered {alignment = 4} : !llvm.ptr -> i32
  %3 = llvm.load %p atomic monotonic {alignment = 8} : !llvm.ptr -> i64
  llvm.inline_asm "pure", "" : () -> ()
  llvm.inline_asm has_side_effects "kept", "" : () -> ()
  llvm.return
}

// CHECK-LABEL: @member_of_inserted(
// CHECK-NEXT: %0 = llvm.extractvalue %arg0[1] : !llvm.array<2 x i8>
// CHECK-NEXT: llvm.return %0
llvm.func @member_of_inserted(%row: !llvm.array<2 x i8>, %all: !llvm.array<3 x array<2 x i8>>, %x: i8) -> i8 {
  %new = llvm.insertvalue %x, %row[0] : !llvm.array<2 x i8>
  %0 = llvm.insertvalue %new, %all[2] : !llvm.array<3 x array<2 x i8>>
  %1 = llvm.extractvalue %0[2, 1] : !llvm.array<3 x array<2 x i8>>
  llvm.return %1 : i8
}
