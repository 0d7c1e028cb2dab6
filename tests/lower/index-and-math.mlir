// RUN: irlab-opt %s --convert-to-llvm --reconcile-unrealized-casts | FileCheck %s

// CHECK-LABEL: @indices(
// CHECK-NEXT: %0 = llvm.mlir.constant(0 : i64) : i64
// CHECK-NEXT: %1 = llvm.mlir.constant(1 : i64) : i64
// CHECK-NEXT: %2 = llvm.sdiv %arg0, %arg1 : i64
// CHECK-NEXT: %3 = llvm.mul %2, %arg1 : i64
// CHECK-NEXT: %4 = llvm.icmp "ne" %arg0, %3 : i64
// CHECK-NEXT: %5 = llvm.icmp "slt" %arg0, %0 : i64
// CHECK-NEXT: %6 = llvm.icmp "slt" %arg1, %0 : i64
// CHECK-NEXT: %7 = llvm.icmp "eq" %5, %6 : i1
// CHECK-NEXT: %8 = llvm.and %4, %7 : i1
// CHECK-NEXT: %9 = llvm.add %2, %1 : i64
// CHECK-NEXT: %10 = llvm.select %8, %9, %2 : i1, i64
// CHECK-NEXT: %11 = llvm.intr.umax(%10, %arg0) : (i64, i64) -> i64
// CHECK-NEXT: %12 = llvm.trunc %11 : i64 to i32
// CHECK-NEXT: llvm.return %12 : i32
func.func @indices(%a: index, %b: index) -> (i32) {
  %0 = index.ceildivs %a, %b
  %1 = index.maxu %0, %a
  %2 = index.casts %1 : index to i32
  return %2 : i32
}

// CHECK-LABEL: @functions(
// CHECK-NEXT: %0 = llvm.mlir.constant(dense<1.000000e+00> : vector<2xf32>) : vector<2xf32>
// CHECK-NEXT: %1 = llvm.intr.sqrt(%arg0) {fastmathFlags = #llvm.fastmath<afn>} : (vector<2xf32>) -> vector<2xf32>
// CHECK-NEXT: %2 = llvm.fdiv %0, %1 {fastmathFlags = #llvm.fastmath<afn>} : vector<2xf32>
// CHECK-NEXT: %3 = llvm.intr.pow(%2, %arg0) : (vector<2xf32>, vector<2xf32>) -> vector<2xf32>
// CHECK-NEXT: %4 = "llvm.intr.ctlz"(%arg1) <{is_zero_poison = false}> : (i8) -> i8
// CHECK-NEXT: llvm.return %3 : vector<2xf32>
func.func @functions(%x: vector<2xf32>, %n: i8) -> vector<2xf32> {
  %0 = math.rsqrt %x fastmath<afn> : vector<2xf32>
  %1 = math.powf %0, %x : vector<2xf32>
  %2 = math.ctlz %n : i8
  return %1 : vector<2xf32>
}
