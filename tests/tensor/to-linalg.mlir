// RUN: irlab-opt %s --convert-elementwise-to-linalg --convert-tensor-to-linalg --empty-tensor-to-alloc-tensor --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @compare(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = tensor.dim %arg0, %c0 : tensor<?xf32>
// CHECK-NEXT: %0 = bufferization.alloc_tensor(%dim) : tensor<?xi1>
// CHECK-NEXT: %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg1 : tensor<?xf32>, tensor<?xf32>) outs(%0 : tensor<?xi1>) {
// CHECK-NEXT: ^bb0(%in: f32, %in_0: f32, %out: i1):
// CHECK-NEXT: %2 = arith.cmpf olt, %in, %in_0 : f32
// CHECK-NEXT: linalg.yield %2 : i1
// CHECK-NEXT: } -> tensor<?xi1>
// CHECK-NEXT: return %1 : tensor<?xi1>
func.func @compare(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xi1> {
  %0 = arith.cmpf olt, %a, %b : tensor<?xf32>
  return %0 : tensor<?xi1>
}

// CHECK-LABEL: func.func @pad(
// CHECK-NEXT: %0 = bufferization.alloc_tensor() : tensor<6xf32>
// CHECK-NEXT: %1 = linalg.fill ins(%arg1 : f32) outs(%0 : tensor<6xf32>) -> tensor<6xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg0 into %1[1] [2] [1] : tensor<2xf32> into tensor<6xf32>
// CHECK-NEXT: return %inserted_slice : tensor<6xf32>
func.func @pad(%t: tensor<2xf32>, %x: f32) -> tensor<6xf32> {
  %0 = tensor.pad %t low[1] high[3] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<6xf32>
  return %0 : tensor<6xf32>
}
