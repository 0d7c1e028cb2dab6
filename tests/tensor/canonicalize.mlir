// RUN: irlab-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @elements(
// CHECK-NEXT: %c9_i32 = arith.constant 9 : i32
// CHECK-NEXT: return %c9_i32, %arg1, %arg0 : i32, i32, i32
func.func @elements(%x: i32, %y: i32, %t: tensor<?xi32>) -> (i32, i32, i32) {
  %one = arith.constant 1 : index
  %table = arith.constant dense<[[3, 5], [7, 9]]> : tensor<2x2xi32>
  %list = tensor.from_elements %x, %y : tensor<2xi32>
  %changed = tensor.insert %x into %t[%one] : tensor<?xi32>
  %0 = tensor.extract %table[%one, %one] : tensor<2x2xi32>
  %1 = tensor.extract %list[%one] : tensor<2xi32>
  %2 = tensor.extract %changed[%one] : tensor<?xi32>
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: func.func @constant_sizes(
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[4] [4] [1] : tensor<9xf32> to tensor<4xf32>
// CHECK-NEXT: %cast = tensor.cast %extracted_slice : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: return %cast, %c4 : tensor<?xf32>, index
func.func @constant_sizes(%t: tensor<9xf32>) -> (tensor<?xf32>, index) {
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  %0 = tensor.extract_slice %t[%four] [%four] [1] : tensor<9xf32> to tensor<?xf32>
  %1 = tensor.dim %0, %zero : tensor<?xf32>
  return %0, %1 : tensor<?xf32>, index
}

// The first cast asserts a size that neither end knows.
// CHECK-LABEL: func.func @asserting_cast(
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<?x?xf32> to tensor<2x?xf32>
// CHECK-NEXT: %cast_0 = tensor.cast %cast : tensor<2x?xf32> to tensor<?x3xf32>
// CHECK-NEXT: return %cast_0 : tensor<?x3xf32>
func.func @asserting_cast(%t: tensor<?x?xf32>) -> tensor<?x3xf32> {
  %0 = tensor.cast %t : tensor<?x?xf32> to tensor<2x?xf32>
  %1 = tensor.cast %0 : tensor<2x?xf32> to tensor<?x3xf32>
  return %1 : tensor<?x3xf32>
}

// CHECK-LABEL: func.func @round_trips(
// CHECK-NEXT: return %arg0 : tensor<6x2xf32>
func.func @round_trips(%t: tensor<6x2xf32>, %i: index) -> tensor<6x2xf32> {
  %0 = tensor.extract_slice %t[%i, 0] [1, 2] [1, 1] : tensor<6x2xf32> to tensor<2xf32>
  %1 = tensor.insert_slice %0 into %t[%i, 0] [1, 2] [1, 1] : tensor<2xf32> into tensor<6x2xf32>
  %2 = tensor.collapse_shape %1 [[0, 1]] : tensor<6x2xf32> into tensor<12xf32>
  %3 = tensor.expand_shape %2 [[0, 1]] output_shape [6, 2] : tensor<12xf32> into tensor<6x2xf32>
  %4 = tensor.concat dim(1) %3 : (tensor<6x2xf32>) -> tensor<6x2xf32>
  return %4 : tensor<6x2xf32>
}

// CHECK-LABEL: func.func @pads(
// CHECK-NEXT: %padded = tensor.pad %arg0 low[3] high[3] {
// CHECK-NEXT: ^bb0(%arg2: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<2xf32> to tensor<8xf32>
// CHECK-NEXT: return %padded : tensor<8xf32>
func.func @pads(%t: tensor<2xf32>, %x: f32) -> tensor<8xf32> {
  %0 = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<3xf32>
  %1 = tensor.pad %0 low[2] high[3] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<3xf32> to tensor<8xf32>
  return %1 : tensor<8xf32>
}
