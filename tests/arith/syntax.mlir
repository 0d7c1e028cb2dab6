// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s

// CHECK: func.func @flags(%arg0: i32, %arg1: f32, %arg2: vector<4xi1>, %arg3: vector<4xf32>) {
// CHECK-NEXT: %0 = arith.addi %arg0, %arg0 overflow<nsw, nuw> : i32
// CHECK-NEXT: %1 = arith.shrsi %arg0, %arg0 exact {note} : i32
// CHECK-NEXT: %2 = arith.mulf %arg1, %arg1 fastmath<nnan,ninf> : f32
// CHECK-NEXT: %3 = arith.negf %arg1 fastmath<fast> : f32
// CHECK-NEXT: %4 = arith.truncf %arg1 downward fastmath<contract> : f32 to bf16
// CHECK-NEXT: %5 = arith.cmpi ult, %arg0, %arg0 : i32
// CHECK-NEXT: %6 = arith.select %arg2, %arg3, %arg3 : vector<4xi1>, vector<4xf32>
// CHECK-NEXT: %sum, %overflow = arith.addui_extended %arg0, %arg0 : i32, i1
// CHECK-NEXT: %low, %high = arith.mulsi_extended %arg0, %sum : i32
// CHECK-NEXT: return
func.func @flags(%i: i32, %x: f32, %v: vector<4xi1>, %w: vector<4xf32>) {
  %0 = arith.addi %i, %i overflow<nuw, nsw> : i32
  %1 = arith.shrsi %i, %i exact {note} : i32
  %2 = arith.mulf %x, %x fastmath<ninf, nnan> : f32
  %3 = arith.negf %x fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : f32
  %4 = arith.truncf %x downward fastmath<contract> : f32 to bf16
  %5 = arith.cmpi "ult", %i, %i : i32
  %6 = arith.select %v, %w, %w : vector<4xi1>, vector<4xf32>
  %7:2 = arith.addui_extended %i, %i : i32, i1
  %8:2 = arith.mulsi_extended %i, %7#0 : i32
  return
}

// CHECK: func.func @constant_names() {
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %c-1_i8_0 = arith.constant -1 : i8
// CHECK-NEXT: %c7 = arith.constant 7 : index
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %cst = arith.constant 5.000000e-01 : f16
// CHECK-NEXT: %cst_1 = arith.constant dense<[1, 2]> : tensor<2xi32>
// CHECK-NEXT: return
func.func @constant_names() {
  %0 = arith.constant -1 : i8
  %1 = arith.constant -1 : i8
  %2 = arith.constant 7 : index
  %3 = arith.constant 1 : i1
  %4 = arith.constant 0.5 : f16
  %5 = arith.constant dense<[1, 2]> : tensor<2xi32>
  return
}
