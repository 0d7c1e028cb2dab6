// The expected text is that of mlir-opt 22.
// RUN: irlab-opt %s --convert-tensor-to-linalg --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @both_ends(
// CHECK-NEXT: %0 = tensor.empty() : tensor<7xf32>
// CHECK-NEXT: %1 = linalg.fill ins(%arg1 : f32) outs(%0 : tensor<7xf32>) -> tensor<7xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg0 into %1[1] [4] [1] : tensor<4xf32> into tensor<7xf32>
// CHECK-NEXT: return %inserted_slice : tensor<7xf32>
func.func @both_ends(%t: tensor<4xf32>, %x: f32) -> tensor<7xf32> {
  %r = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<7xf32>
  return %r : tensor<7xf32>
}

// CHECK-LABEL: func.func @image(
// CHECK-NEXT: %0 = tensor.empty() : tensor<1x7x7xf32>
// CHECK-NEXT: %1 = linalg.fill ins(%arg1 : f32) outs(%0 : tensor<1x7x7xf32>) -> tensor<1x7x7xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg0 into %1[0, 1, 1] [1, 5, 5] [1, 1, 1] : tensor<1x5x5xf32> into tensor<1x7x7xf32>
// CHECK-NEXT: return %inserted_slice : tensor<1x7x7xf32>
func.func @image(%t: tensor<1x5x5xf32>, %x: f32) -> tensor<1x7x7xf32> {
  %r = tensor.pad %t low[0, 1, 1] high[0, 1, 1] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %x : f32
  } : tensor<1x5x5xf32> to tensor<1x7x7xf32>
  return %r : tensor<1x7x7xf32>
}

// CHECK-LABEL: func.func @unknown_size(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = tensor.dim %arg0, %c0 : tensor<?xf32>
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %0 = arith.addi %dim, %c2 : index
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %1 = arith.addi %0, %c3 : index
// CHECK-NEXT: %2 = tensor.empty(%1) : tensor<?xf32>
// CHECK-NEXT: %3 = linalg.fill ins(%arg1 : f32) outs(%2 : tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: %c0_0 = arith.constant 0 : index
// CHECK-NEXT: %dim_1 = tensor.dim %arg0, %c0_0 : tensor<?xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg0 into %3[2] [%dim_1] [1] : tensor<?xf32> into tensor<?xf32>
// CHECK-NEXT: return %inserted_slice : tensor<?xf32>
func.func @unknown_size(%t: tensor<?xf32>, %x: f32) -> tensor<?xf32> {
  %r = tensor.pad %t low[2] high[3] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func.func @unknown_amount(
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %0 = arith.addi %arg2, %c4 : index
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %1 = tensor.empty(%0) : tensor<?xf32>
// CHECK-NEXT: %2 = linalg.fill ins(%arg1 : f32) outs(%1 : tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg0 into %2[%arg2] [4] [1] : tensor<4xf32> into tensor<?xf32>
// CHECK-NEXT: return %inserted_slice : tensor<?xf32>
func.func @unknown_amount(%t: tensor<4xf32>, %x: f32, %n: index) -> tensor<?xf32> {
  %r = tensor.pad %t low[%n] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func.func @all_unknown(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = tensor.dim %arg0, %c0 : tensor<?x?xf32>
// CHECK-NEXT: %0 = arith.addi %dim, %arg2 : index
// CHECK-NEXT: %c0_0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %dim_1 = tensor.dim %arg0, %c1 : tensor<?x?xf32>
// CHECK-NEXT: %c1_2 = arith.constant 1 : index
// CHECK-NEXT: %1 = arith.addi %dim_1, %c1_2 : index
// CHECK-NEXT: %2 = arith.addi %1, %arg2 : index
// CHECK-NEXT: %3 = tensor.empty(%0, %2) : tensor<?x?xf32>
// CHECK-NEXT: %4 = linalg.fill ins(%arg1 : f32) outs(%3 : tensor<?x?xf32>) -> tensor<?x?xf32>
// CHECK-NEXT: %c0_3 = arith.constant 0 : index
// CHECK-NEXT: %dim_4 = tensor.dim %arg0, %c0_3 : tensor<?x?xf32>
// CHECK-NEXT: %c1_5 = arith.constant 1 : index
// CHECK-NEXT: %dim_6 = tensor.dim %arg0, %c1_5 : tensor<?x?xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg0 into %4[%arg2, 1] [%dim_4, %dim_6] [1, 1] : tensor<?x?xf32> into tensor<?x?xf32>
// CHECK-NEXT: return %inserted_slice : tensor<?x?xf32>
func.func @all_unknown(%t: tensor<?x?xf32>, %x: f32, %n: index) -> tensor<?x?xf32> {
  %r = tensor.pad %t low[%n, 1] high[0, %n] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x?xf32> to tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// CHECK-LABEL: func.func @known_result(
// CHECK-NEXT: %0 = tensor.empty() : tensor<8xf32>
// CHECK-NEXT: %1 = linalg.fill ins(%arg1 : f32) outs(%0 : tensor<8xf32>) -> tensor<8xf32>
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = tensor.dim %arg0, %c0 : tensor<?xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg0 into %1[0] [%dim] [1] : tensor<?xf32> into tensor<8xf32>
// CHECK-NEXT: return %inserted_slice : tensor<8xf32>
func.func @known_result(%t: tensor<?xf32>, %x: f32, %n: index) -> tensor<8xf32> {
  %r = tensor.pad %t low[0] high[%n] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<8xf32>
  return %r : tensor<8xf32>
}

// CHECK-LABEL: func.func @outer_constant(
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %0 = tensor.empty() : tensor<2x4xi8>
// CHECK-NEXT: %1 = linalg.fill ins(%c0_i8 : i8) outs(%0 : tensor<2x4xi8>) -> tensor<2x4xi8>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg0 into %1[0, 0] [2, 2] [1, 1] : tensor<2x2xi8> into tensor<2x4xi8>
// CHECK-NEXT: return %inserted_slice : tensor<2x4xi8>
func.func @outer_constant(%t: tensor<2x2xi8>) -> tensor<2x4xi8> {
  %zero = arith.constant 0 : i8
  %r = tensor.pad %t low[0, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : i8
  } : tensor<2x2xi8> to tensor<2x4xi8>
  return %r : tensor<2x4xi8>
}

// CHECK-LABEL: func.func @by_position(
// CHECK-NEXT: %0 = tensor.empty() : tensor<5xi32>
// CHECK-NEXT: %generated = tensor.generate  {
// CHECK-NEXT: ^bb0(%arg1: index):
// CHECK-NEXT: %1 = arith.index_cast %arg1 : index to i32
// CHECK-NEXT: tensor.yield %1 : i32
// CHECK-NEXT: } : tensor<5xi32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg0 into %generated[1] [3] [1] : tensor<3xi32> into tensor<5xi32>
// CHECK-NEXT: return %inserted_slice : tensor<5xi32>
func.func @by_position(%t: tensor<3xi32>) -> tensor<5xi32> {
  %r = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    %x = arith.index_cast %i : index to i32
    tensor.yield %x : i32
  } : tensor<3xi32> to tensor<5xi32>
  return %r : tensor<5xi32>
}

// CHECK-LABEL: func.func @nothing(
// CHECK-NEXT: %0 = tensor.empty() : tensor<4xf32>
// CHECK-NEXT: %1 = linalg.fill ins(%arg1 : f32) outs(%0 : tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg0 into %1[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
// CHECK-NEXT: return %inserted_slice : tensor<4xf32>
func.func @nothing(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %r = tensor.pad %t nofold low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @constant_amount(
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %c2_0 = arith.constant 2 : index
// CHECK-NEXT: %c6 = arith.constant 6 : index
// CHECK-NEXT: %c2_1 = arith.constant 2 : index
// CHECK-NEXT: %c8 = arith.constant 8 : index
// CHECK-NEXT: %0 = tensor.empty(%c8) : tensor<?xf32>
// CHECK-NEXT: %1 = linalg.fill ins(%arg1 : f32) outs(%0 : tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg0 into %1[2] [4] [1] : tensor<4xf32> into tensor<?xf32>
// CHECK-NEXT: return %inserted_slice : tensor<?xf32>
func.func @constant_amount(%t: tensor<4xf32>, %x: f32) -> tensor<?xf32> {
  %two = arith.constant 2 : index
  %r = tensor.pad %t low[%two] high[%two] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}
