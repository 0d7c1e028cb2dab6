// RUN: irlab-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @found_where_it_was_put(
// CHECK-NEXT: %0 = vector.extract %arg2[1, 0] : f32 from vector<2x3xf32>
// CHECK-NEXT: return %arg0, %0 : f32, f32
func.func @found_where_it_was_put(%x: f32, %y: f32, %w: vector<2x3xf32>) -> (f32, f32) {
  %0 = vector.insert %x, %w[0, 2] : f32 into vector<2x3xf32>
  %1 = vector.transpose %0, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  %2 = vector.insert %y, %1[1, 1] : f32 into vector<3x2xf32>
  %3 = vector.extract %2[2, 0] : f32 from vector<3x2xf32>
  %4 = vector.extract %2[0, 1] : f32 from vector<3x2xf32>
  return %3, %4 : f32, f32
}

// CHECK-LABEL: @constants(
// CHECK-NEXT{LITERAL}: %cst = arith.constant dense<[[2, 3], [9, 6]]> : vector<2x2xi8>
// CHECK-NEXT: %0 = vector.constant_mask [2, 1] : vector<2x3xi1>
// CHECK-NEXT: return %cst, %0 : vector<2x2xi8>, vector<2x3xi1>
func.func @constants() -> (vector<2x2xi8>, vector<2x3xi1>) {
  %c = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
  %nine = arith.constant 9 : i8
  %0 = vector.insert %nine, %c[1, 1] : i8 into vector<2x3xi8>
  %1 = vector.extract_strided_slice %0 {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xi8> to vector<2x2xi8>
  %c7 = arith.constant 7 : index
  %c1 = arith.constant 1 : index
  %2 = vector.create_mask %c1, %c7 : vector<3x2xi1>
  %3 = vector.transpose %2, [1, 0] : vector<3x2xi1> to vector<2x3xi1>
  return %1, %3 : vector<2x2xi8>, vector<2x3xi1>
}

// CHECK-LABEL: @read_after_write(
// CHECK-NEXT: return %arg1 : vector<4xf32>
func.func @read_after_write(%t: tensor<8xf32>, %a: vector<4xf32>, %b: vector<4xf32>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = vector.transfer_write %a, %t[%c0] : vector<4xf32>, tensor<8xf32>
  %1 = vector.transfer_write %b, %0[%c4] : vector<4xf32>, tensor<8xf32>
  %2 = vector.transfer_read %1[%c0], %pad : tensor<8xf32>, vector<4xf32>
  return %2 : vector<4xf32>
}

// CHECK-LABEL: @past_dynamic_insert(
// CHECK-NEXT: %0 = vector.insert %arg0, %arg1 [0, %arg2] : f32 into vector<2x3xf32>
// CHECK-NEXT: %1 = vector.extract %arg1[1, 2] : f32 from vector<2x3xf32>
// CHECK-NEXT: %2 = vector.extract %0[0, 2] : f32 from vector<2x3xf32>
func.func @past_dynamic_insert(%x: f32, %w: vector<2x3xf32>, %i: index) -> (f32, f32) {
  %0 = vector.insert %x, %w[0, %i] : f32 into vector<2x3xf32>
  %1 = vector.extract %0[1, 2] : f32 from vector<2x3xf32>
  %2 = vector.extract %0[0, 2] : f32 from vector<2x3xf32>
  return %1, %2 : f32, f32
}

// CHECK-LABEL: @slice_of_poison(
// CHECK-NEXT: %0 = ub.poison : vector<4xf32>
// CHECK-NEXT: %1 = vector.extract_strided_slice %0
func.func @slice_of_poison() -> vector<2xf32> {
  %0 = ub.poison : vector<4xf32>
  %1 = vector.extract_strided_slice %0 {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return %1 : vector<2xf32>
}
