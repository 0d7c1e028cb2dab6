// RUN: irlab-opt %s --canonicalize | FileCheck %s
// RUN: irlab-opt %s --sccp | FileCheck %s

// A constant has the type of its result, whatever that of its attribute: this is the i32 -7.
// CHECK-LABEL: @scalar
// CHECK-DAG: constant 30 : i32
// CHECK-DAG: constant 4294967289 : i64
func.func @scalar() -> (i32, i64) {
  %k = llvm.mlir.constant(-7 : index) : i32
  %n = math.ctpop %k : i32
  %w = arith.extui %k : i32 to i64
  return %n, %w : i32, i64
}

// CHECK-LABEL: @lanes
// CHECK: constant dense<[44, 255]> : vector<2xi16>
func.func @lanes() -> vector<2xi16> {
  %k = llvm.mlir.constant(dense<[300, -1]> : vector<2xi32>) : vector<2xi8>
  %w = arith.extui %k : vector<2xi8> to vector<2xi16>
  return %w : vector<2xi16>
}

// CHECK-LABEL: @member
// CHECK: constant 44 : i16
func.func @member() -> i16 {
  %k = llvm.mlir.constant(dense<[300, -1]> : tensor<2xi32>) : !llvm.array<2 x i8>
  %m = llvm.extractvalue %k[0] : !llvm.array<2 x i8>
  %w = arith.extui %m : i8 to i16
  return %w : i16
}
