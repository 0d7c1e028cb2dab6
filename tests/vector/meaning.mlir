// RUN: irlab-opt %s --canonicalize | FileCheck %s

// The slice starts before the inserted part, and reaches into it.
// CHECK-LABEL: @overlap(
// CHECK-NEXT: %0 = vector.insert_strided_slice %arg0, %arg2 {offsets = [1], strides = [1]} : vector<2xf32> into vector<6xf32>
// CHECK-NEXT: %1 = vector.insert_strided_slice %arg1, %0 {offsets = [2], strides = [1]} : vector<2xf32> into vector<6xf32>
// CHECK-NEXT: %2 = vector.extract_strided_slice %1 {offsets = [1], sizes = [2], strides = [1]} : vector<6xf32> to vector<2xf32>
// CHECK-NEXT: return %2 : vector<2xf32>
func.func @overlap(%a: vector<2xf32>, %b: vector<2xf32>, %w: vector<6xf32>) -> vector<2xf32> {
  %0 = vector.insert_strided_slice %a, %w {offsets = [1], strides = [1]} : vector<2xf32> into vector<6xf32>
  %1 = vector.insert_strided_slice %b, %0 {offsets = [2], strides = [1]} : vector<2xf32> into vector<6xf32>
  %2 = vector.extract_strided_slice %1 {offsets = [1], sizes = [2], strides = [1]} : vector<6xf32> to vector<2xf32>
  return %2 : vector<2xf32>
}

// a a a b b b a a a b b b is not a a b b a a b b a a b b.
// CHECK-LABEL: @order_of_broadcast(
// CHECK-NEXT: %0 = vector.broadcast %arg0 : vector<2x1xf32> to vector<2x2x3xf32>
// CHECK-NEXT: %1 = vector.shape_cast %0 : vector<2x2x3xf32> to vector<3x2x2xf32>
// CHECK-NEXT: return %1 : vector<3x2x2xf32>
func.func @order_of_broadcast(%v: vector<2x1xf32>) -> vector<3x2x2xf32> {
  %0 = vector.broadcast %v : vector<2x1xf32> to vector<2x2x3xf32>
  %1 = vector.shape_cast %0 : vector<2x2x3xf32> to vector<3x2x2xf32>
  return %1 : vector<3x2x2xf32>
}

// A scalable dimension of size 1 has several elements, and may not fit where one would.
// CHECK-LABEL: @scalable(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %0 = vector.transfer_read %arg0[%c0], %arg1 : memref<1xf32>, vector<[1]xf32>
// CHECK-NEXT: %1 = vector.reduction <add>, %0 : vector<[1]xf32> into f32
// CHECK-NEXT: return %1 : f32
func.func @scalable(%m: memref<1xf32>, %pad: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %m[%c0], %pad : memref<1xf32>, vector<[1]xf32>
  %1 = vector.reduction <add>, %0 : vector<[1]xf32> into f32
  return %1 : f32
}

// A lane that is masked off keeps the accumulator.
// CHECK-LABEL: @masked_off(
// CHECK-NEXT: %0 = vector.shape_cast %arg2 : vector<1x2xi1> to vector<2xi1>
// CHECK-NEXT: %1 = vector.shape_cast %arg0 : vector<1x2xi8> to vector<2xi8>
// CHECK-NEXT: %2 = arith.addi %arg1, %1 : vector<2xi8>
// CHECK-NEXT: %3 = arith.select %0, %2, %arg1 : vector<2xi1>, vector<2xi8>
// CHECK-NEXT: return %3 : vector<2xi8>
func.func @masked_off(%v: vector<1x2xi8>, %acc: vector<2xi8>, %k: vector<1x2xi1>) -> vector<2xi8> {
  %0 = vector.mask %k { vector.multi_reduction <add>, %v, %acc [0] : vector<1x2xi8> to vector<2xi8> } : vector<1x2xi1> -> vector<2xi8>
  return %0 : vector<2xi8>
}
