// RUN: irlab-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @filled(
// CHECK-NEXT: %0 = linalg.fill ins(%arg0 : f32) outs(%arg2 : tensor<3x2xf32>) -> tensor<3x2xf32>
// CHECK-NEXT: return %0, %arg0 : tensor<3x2xf32>, f32
func.func @filled(%x: f32, %t: tensor<2x3xf32>, %u: tensor<3x2xf32>, %i: index) -> (tensor<3x2xf32>, f32) {
  %0 = linalg.fill ins(%x : f32) outs(%t : tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = linalg.transpose ins(%0 : tensor<2x3xf32>) outs(%u : tensor<3x2xf32>) permutation = [1, 0]
  %2 = tensor.extract %0[%i, %i] : tensor<2x3xf32>
  return %1, %2 : tensor<3x2xf32>, f32
}

// CHECK-LABEL: func.func @transposed_twice(
// CHECK-NEXT: return %arg0 : tensor<2x3xf32>
func.func @transposed_twice(%t: tensor<2x3xf32>, %u: tensor<3x2xf32>, %v: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = linalg.transpose ins(%t : tensor<2x3xf32>) outs(%u : tensor<3x2xf32>) permutation = [1, 0]
  %1 = linalg.transpose ins(%0 : tensor<3x2xf32>) outs(%v : tensor<2x3xf32>) permutation = [1, 0]
  return %1 : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @shared_sizes(
// CHECK-NEXT: %cast = tensor.cast %arg1 : tensor<?xf32> to tensor<5xf32>
// CHECK-NEXT: %cast_0 = tensor.cast %arg2 : tensor<?xf32> to tensor<2xf32>
// CHECK-NEXT: %0 = linalg.matvec ins(%arg0, %cast : tensor<2x5xf32>, tensor<5xf32>) outs(%cast_0 : tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %cast_1 = tensor.cast %0 : tensor<2xf32> to tensor<?xf32>
// CHECK-NEXT: return %cast_1 : tensor<?xf32>
func.func @shared_sizes(%a: tensor<2x5xf32>, %x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %0 = linalg.matvec ins(%a, %x : tensor<2x5xf32>, tensor<?xf32>) outs(%y : tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: func.func @packed_and_back(
// CHECK-NEXT: return %arg0 : tensor<8xf32>
func.func @packed_and_back(%t: tensor<8xf32>, %tiles: tensor<2x4xf32>, %u: tensor<8xf32>) -> tensor<8xf32> {
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<8xf32> -> tensor<2x4xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %u : tensor<2x4xf32> -> tensor<8xf32>
  return %1 : tensor<8xf32>
}

// CHECK-LABEL: func.func @nothing_to_do(
// CHECK-NEXT: return
func.func @nothing_to_do(%x: f32, %none: memref<0x4xf32>, %m: memref<4xf32>) {
  linalg.fill ins(%x : f32) outs(%none : memref<0x4xf32>)
  linalg.copy ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  return
}
