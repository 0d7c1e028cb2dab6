// RUN: irlab-opt %s --mlir-print-local-scope | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @named(
// CHECK-NEXT: linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%arg0 : memref<2x3xi8>) outs(%arg1 : memref<2x3xi32>)
// CHECK-NEXT: linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>] ins(%arg1, %arg1 : memref<2x3xi32>, memref<2x3xi32>) outs(%arg2 : memref<2x2xi32>)
// CHECK-NEXT: linalg.conv_1d_nwc_wcf {dilations = dense<2> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%arg3, %arg4 : memref<1x9x1xf32>, memref<3x1x1xf32>) outs(%arg5 : memref<1x3x1xf32>)
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%arg5 : memref<1x3x1xf32>) outs(%arg5 : memref<1x3x1xf32>)
// CHECK-NEXT: return
func.func @named(%a: memref<2x3xi8>, %b: memref<2x3xi32>, %c: memref<2x2xi32>, %in: memref<1x9x1xf32>, %w: memref<3x1x1xf32>, %out: memref<1x3x1xf32>) {
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%a : memref<2x3xi8>) outs(%b : memref<2x3xi32>)
  linalg.matmul indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>]
    ins(%b, %b : memref<2x3xi32>, memref<2x3xi32>) outs(%c : memref<2x2xi32>)
  linalg.conv_1d_nwc_wcf {dilations = dense<2> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
    ins(%in, %w : memref<1x9x1xf32>, memref<3x1x1xf32>) outs(%out : memref<1x3x1xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%out : memref<1x3x1xf32>) outs(%out : memref<1x3x1xf32>)
  return
}

// CHECK-LABEL: func.func @primitives(
// CHECK-NEXT: %reduced = linalg.reduce { arith.mulf } ins(%arg0 : tensor<4x4xf32>) outs(%arg1 : tensor<4xf32>) dimensions = [1]
// CHECK-NEXT: %broadcasted = linalg.broadcast ins(%reduced : tensor<4xf32>) outs(%arg0 : tensor<4x4xf32>) dimensions = [0]
// CHECK-NEXT: %mapped = linalg.map { arith.subf } ins(%arg0, %broadcasted : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>)
// CHECK-NEXT: %pack = linalg.pack %mapped padding_value(%arg3 : f32) inner_dims_pos = [0] inner_tiles = [3] into %arg2 : tensor<4x4xf32> -> tensor<2x4x3xf32>
// CHECK-NEXT: %unpack = linalg.unpack %pack inner_dims_pos = [0] inner_tiles = [3] into %arg0 : tensor<2x4x3xf32> -> tensor<4x4xf32>
// CHECK-NEXT: %0 = linalg.softmax dimension(1) ins(%unpack : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
// CHECK-NEXT: return %0 : tensor<4x4xf32>
func.func @primitives(%t: tensor<4x4xf32>, %v: tensor<4xf32>, %tiles: tensor<2x4x3xf32>, %x: f32) -> tensor<4x4xf32> {
  %0 = linalg.reduce { arith.mulf } ins(%t : tensor<4x4xf32>) outs(%v : tensor<4xf32>) dimensions = [1]
  %1 = linalg.broadcast ins(%0 : tensor<4xf32>) outs(%t : tensor<4x4xf32>) dimensions = [0]
  %2 = linalg.map { arith.subf } ins(%t, %1 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%t : tensor<4x4xf32>)
  %3 = linalg.pack %2 padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [3] into %tiles : tensor<4x4xf32> -> tensor<2x4x3xf32>
  %4 = linalg.unpack %3 inner_dims_pos = [0] inner_tiles = [3] into %t : tensor<2x4x3xf32> -> tensor<4x4xf32>
  %5 = linalg.softmax dimension(1) ins(%4 : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %5 : tensor<4x4xf32>
}

// CHECK-LABEL: func.func @generic(
// CHECK-NEXT: linalg.generic {doc = "last", indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%arg0 : memref<?xindex>) outs(%arg1 : memref<index>) attrs =  {note} {
// CHECK-NEXT: ^bb0(%in: index, %out: index):
// CHECK-NEXT: %0 = linalg.index 0 : index
// CHECK-NEXT: linalg.yield %0 : index
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @generic(%m: memref<?xindex>, %sum: memref<index>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"], doc = "last"}
      ins(%m : memref<?xindex>) outs(%sum : memref<index>) attrs = {note} {
  ^bb0(%x: index, %s: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  return
}
