// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s
// One intrinsic of each syntax.

// CHECK: llvm.func @intrinsics(%arg0: i32, %arg1: f32, %arg2: i1, %arg3: !llvm.ptr, %arg4: vector<4xf32>, %arg5: vector<4xi1>, %arg6: vector<[4]xf32>) {
// CHECK-NEXT: %0 = llvm.intr.fma(%arg1, %arg1, %arg1) {fastmathFlags = #llvm.fastmath<contract>} : (f32, f32, f32) -> f32
// CHECK-NEXT: %1 = llvm.intr.sincos(%0) : (f32) -> !llvm.struct<(f32, f32)>
// CHECK-NEXT: %2 = "llvm.intr.ctlz"(%arg0) <{is_zero_poison = true}> : (i32) -> i32
// CHECK-NEXT: %3 = "llvm.intr.smul.with.overflow"(%arg0, %2) : (i32, i32) -> !llvm.struct<(i32, i1)>
// CHECK-NEXT: %4 = llvm.intr.experimental.constrained.fptrunc %arg1 upward strict : f32 to f16
// CHECK-NEXT: "llvm.intr.memcpy"(%arg3, %arg3, %arg0) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
// CHECK-NEXT: llvm.intr.assume %arg2 ["align"(%arg3, %arg0 : !llvm.ptr, i32)] : i1
// CHECK-NEXT: %5 = llvm.intr.expect.with.probability %arg0, %2, 2.500000e-01 : i32
// CHECK-NEXT: %6 = llvm.intr.invariant.start 8, %arg3 : !llvm.ptr
// CHECK-NEXT: llvm.intr.vacopy %arg3 to %6 : !llvm.ptr, !llvm.ptr
// CHECK-NEXT: %7 = llvm.intr.masked.load %arg3, %arg5 {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
// CHECK-NEXT: %8 = llvm.intr.vector.insert %7, %arg6[4] : vector<4xf32> into vector<[4]xf32>
// CHECK-NEXT: %9 = llvm.intr.vector.extract %8[0] : vector<2xf32> from vector<[4]xf32>
// CHECK-NEXT: %10 = "llvm.intr.vector.interleave2"(%arg6, %8) : (vector<[4]xf32>, vector<[4]xf32>) -> vector<[8]xf32>
// CHECK-NEXT: %11 = "llvm.intr.vp.fadd"(%arg4, %7, %arg5, %arg0) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
// CHECK-NEXT: %12 = llvm.intr.matrix.column.major.load %arg3, <stride = %arg0> {columns = 2 : i32, isVolatile = false, rows = 2 : i32} : vector<4xf32> from !llvm.ptr stride i32
// CHECK-NEXT: llvm.intr.ubsantrap <{failureKind = 3 : i8}>
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
llvm.func @intrinsics(%i: i32, %f: f32, %c: i1, %p: !llvm.ptr, %v: vector<4xf32>, %m: vector<4xi1>, %s: vector<[4]xf32>) {
  %0 = llvm.intr.fma(%f, %f, %f) {fastmathFlags = #llvm.fastmath<contract>} : (f32, f32, f32) -> f32
  %1 = llvm.intr.sincos(%0) : (f32) -> !llvm.struct<(f32, f32)>
  %2 = "llvm.intr.ctlz"(%i) {is_zero_poison = true} : (i32) -> i32
  %3 = "llvm.intr.smul.with.overflow"(%i, %2) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %4 = llvm.intr.experimental.constrained.fptrunc %f upward strict : f32 to f16
  "llvm.intr.memcpy"(%p, %p, %i) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  llvm.intr.assume %c ["align"(%p, %i : !llvm.ptr, i32)] : i1
  %5 = llvm.intr.expect.with.probability %i, %2, 0.25 : i32
  %6 = llvm.intr.invariant.start 8, %p : !llvm.ptr
  llvm.intr.vacopy %p to %6 : !llvm.ptr, !llvm.ptr
  %7 = llvm.intr.masked.load %p, %m {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
  %8 = llvm.intr.vector.insert %7, %s[4] : vector<4xf32> into vector<[4]xf32>
  %9 = llvm.intr.vector.extract %8[0] : vector<2xf32> from vector<[4]xf32>
  %10 = "llvm.intr.vector.interleave2"(%s, %8) : (vector<[4]xf32>, vector<[4]xf32>) -> vector<[8]xf32>
  %11 = "llvm.intr.vp.fadd"(%v, %7, %m, %i) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %12 = llvm.intr.matrix.column.major.load %p, <stride = %i> {columns = 2 : i32, isVolatile = false, rows = 2 : i32} : vector<4xf32> from !llvm.ptr stride i32
  llvm.intr.ubsantrap <{failureKind = 3 : i8}>
  llvm.return
}
