// RUN: irlab-opt %s --mlir-print-local-scope | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @make(
// CHECK-NEXT: %0 = tensor.empty(%arg1) : tensor<?xf32>
// CHECK-NEXT: %splat = tensor.splat %arg0[%arg1] : tensor<?xf32>
// CHECK-NEXT: %from_elements = tensor.from_elements %arg0, %arg0 : tensor<2xf32>
// CHECK-NEXT: %generated = tensor.generate %arg1 {
// CHECK-NEXT: ^bb0(%arg2: index):
// CHECK-NEXT: %extracted = tensor.extract %splat[%arg2] : tensor<?xf32>
// CHECK-NEXT: tensor.yield %extracted : f32
// CHECK-NEXT: } : tensor<?xf32>
// CHECK-NEXT: %padded = tensor.pad %from_elements nofold low[%arg1] high[1] {
// CHECK-NEXT: ^bb0(%arg2: index):
// CHECK-NEXT: tensor.yield %arg0 : f32
// CHECK-NEXT: } : tensor<2xf32> to tensor<?xf32>
// CHECK-NEXT: %concat = tensor.concat dim(0) %generated, %padded : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: %inserted = tensor.insert %arg0 into %concat[%arg1] : tensor<?xf32>
// CHECK-NEXT: return %inserted : tensor<?xf32>
func.func @make(%x: f32, %n: index) -> tensor<?xf32> {
  %0 = tensor.empty(%n) : tensor<?xf32>
  %1 = tensor.splat %x[%n] : tensor<?xf32>
  %2 = tensor.from_elements %x, %x : tensor<2xf32>
  %3 = tensor.generate %n {
  ^bb0(%i: index):
    %e = tensor.extract %1[%i] : tensor<?xf32>
    tensor.yield %e : f32
  } : tensor<?xf32>
  %4 = tensor.pad %2 nofold low[%n] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<?xf32>
  %5 = tensor.concat dim(0) %3, %4 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %6 = tensor.insert %x into %5[%n] : tensor<?xf32>
  return %6 : tensor<?xf32>
}

// CHECK-LABEL: func.func @parts(
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[2, %arg3] [1, 4] [1, %arg3] : tensor<6x?xi32> to tensor<4xi32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %extracted_slice into %arg0[0, %arg3] [4, 1] [1, 1] : tensor<4xi32> into tensor<6x?xi32>
// CHECK-NEXT{LITERAL}: %expanded = tensor.expand_shape %inserted_slice [[0, 1], [2]] output_shape [2, 3, %arg3] : tensor<6x?xi32> into tensor<2x3x?xi32>
// CHECK-NEXT{LITERAL}: %collapsed = tensor.collapse_shape %expanded [[0], [1, 2]] : tensor<2x3x?xi32> into tensor<2x?xi32>
// CHECK-NEXT: %gather = tensor.gather %arg0[%arg1] gather_dims([1]) : (tensor<6x?xi32>, tensor<3x1xindex>) -> tensor<3x6xi32>
// CHECK-NEXT: %scatter = tensor.scatter %gather into %arg0[%arg1] scatter_dims([1]) unique : (tensor<3x6xi32>, tensor<6x?xi32>, tensor<3x1xindex>) -> tensor<6x?xi32>
// CHECK-NEXT: %reshape = tensor.reshape %scatter(%arg2) : (tensor<6x?xi32>, tensor<?xi64>) -> tensor<*xi32>
// CHECK-NEXT: %0 = tensor.bitcast %reshape : tensor<*xi32> to tensor<*xf32>
// CHECK-NEXT: %rank = tensor.rank %0 : tensor<*xf32>
// CHECK-NEXT: return %rank : index
func.func @parts(%t: tensor<6x?xi32>, %at: tensor<3x1xindex>, %shape: tensor<?xi64>, %n: index) -> index {
  %0 = tensor.extract_slice %t[2, %n] [1, 4] [1, %n] : tensor<6x?xi32> to tensor<4xi32>
  %1 = tensor.insert_slice %0 into %t[0, %n] [4, 1] [1, 1] : tensor<4xi32> into tensor<6x?xi32>
  %2 = tensor.expand_shape %1 [[0, 1], [2]] output_shape [2, 3, %n] : tensor<6x?xi32> into tensor<2x3x?xi32>
  %3 = tensor.collapse_shape %2 [[0], [1, 2]] : tensor<2x3x?xi32> into tensor<2x?xi32>
  %4 = tensor.gather %t[%at] gather_dims([1]) : (tensor<6x?xi32>, tensor<3x1xindex>) -> tensor<3x6xi32>
  %5 = tensor.scatter %4 into %t[%at] scatter_dims([1]) unique : (tensor<3x6xi32>, tensor<6x?xi32>, tensor<3x1xindex>) -> tensor<6x?xi32>
  %6 = tensor.reshape %5(%shape) : (tensor<6x?xi32>, tensor<?xi64>) -> tensor<*xi32>
  %7 = tensor.bitcast %6 : tensor<*xi32> to tensor<*xf32>
  %8 = tensor.rank %7 : tensor<*xf32>
  return %8 : index
}
