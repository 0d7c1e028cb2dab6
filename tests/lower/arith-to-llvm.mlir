// RUN: irlab-opt %s --convert-arith-to-llvm=index-bitwidth=32 | FileCheck %s

// CHECK: func.func @flags_and_widths(%arg0: index, %arg1: f32) -> (i64, f32) {
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : index to i32
// CHECK-NEXT: %1 = llvm.add %0, %0 overflow<nsw> : i32
// CHECK-NEXT: %2 = llvm.zext %1 : i32 to i64
// CHECK-NEXT: %3 = llvm.fsub %arg1, %arg1 {fastmathFlags = #llvm.fastmath<nsz, reassoc>} : f32
// CHECK-NEXT: return %2, %3 : i64, f32
func.func @flags_and_widths(%i: index, %x: f32) -> (i64, f32) {
  %0 = arith.addi %i, %i overflow<nsw> : index
  %1 = arith.index_castui %0 : index to i64
  %2 = arith.maxnumf %x, %x fastmath<reassoc,nsz> : f32
  %3 = arith.subf %2, %x fastmath<reassoc,nsz> : f32
  return %1, %3 : i64, f32
}

// CHECK: func.func @rows(%arg0: vector<2x4xf32>) -> vector<2x4xf16> {
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : vector<2x4xf32> to !llvm.array<2 x vector<4xf32>>
// CHECK-NEXT: %1 = llvm.mlir.poison : !llvm.array<2 x vector<4xf16>>
// CHECK-NEXT: %2 = llvm.extractvalue %0[0] : !llvm.array<2 x vector<4xf32>>
// CHECK-NEXT: %3 = llvm.intr.experimental.constrained.fptrunc %2 towardzero ignore : vector<4xf32> to vector<4xf16>
// CHECK-NEXT: %4 = llvm.insertvalue %3, %1[0] : !llvm.array<2 x vector<4xf16>>
// CHECK-NEXT: %5 = llvm.extractvalue %0[1] : !llvm.array<2 x vector<4xf32>>
// CHECK-NEXT: %6 = llvm.intr.experimental.constrained.fptrunc %5 towardzero ignore : vector<4xf32> to vector<4xf16>
// CHECK-NEXT: %7 = llvm.insertvalue %6, %4[1] : !llvm.array<2 x vector<4xf16>>
// CHECK-NEXT: %8 = builtin.unrealized_conversion_cast %7 : !llvm.array<2 x vector<4xf16>> to vector<2x4xf16>
// CHECK-NEXT: return %8 : vector<2x4xf16>
func.func @rows(%v: vector<2x4xf32>) -> vector<2x4xf16> {
  %0 = arith.truncf %v toward_zero : vector<2x4xf32> to vector<2x4xf16>
  return %0 : vector<2x4xf16>
}
