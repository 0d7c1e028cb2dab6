// RUN: irlab-opt %s --linalg-fold-unit-extent-dims | FileCheck %s --check-prefix=UNITS
// RUN: irlab-opt %s --linalg-specialize-generic-ops | FileCheck %s --check-prefix=NAMED
// RUN: irlab-opt %s --convert-linalg-to-parallel-loops | FileCheck %s --check-prefix=PARALLEL
// RUN: irlab-opt %s --resolve-shaped-type-result-dims | FileCheck %s --check-prefix=SIZES
// RUN: irlab-opt %s --resolve-ranked-shaped-type-result-dims | FileCheck %s --check-prefix=SIZES

#same = affine_map<(i, j) -> (i, j)>
#elementwise = {indexing_maps = [#same, #same, #same], iterator_types = ["parallel", "parallel"]}

// UNITS-LABEL: @one_row(
// UNITS: tensor.collapse_shape
// UNITS: iterator_types = ["parallel"]
// UNITS: tensor.expand_shape
// NAMED-LABEL: @one_row(
// NAMED-NEXT: linalg.sub ins(%arg1, %arg0
func.func @one_row(%a: tensor<1x4xf32>, %b: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %r = linalg.generic #elementwise ins(%a, %b : tensor<1x4xf32>, tensor<1x4xf32>) outs(%a : tensor<1x4xf32>) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %difference = arith.subf %y, %x : f32
    linalg.yield %difference : f32
  } -> tensor<1x4xf32>
  return %r : tensor<1x4xf32>
}

// PARALLEL-LABEL: @product(
// PARALLEL: scf.parallel (%{{.*}}, %{{.*}}) =
// PARALLEL-NEXT: scf.for
func.func @product(%a: memref<2x3xf32>, %b: memref<3x4xf32>, %c: memref<2x4xf32>) {
  linalg.matmul ins(%a, %b : memref<2x3xf32>, memref<3x4xf32>) outs(%c : memref<2x4xf32>)
  return
}

// SIZES-LABEL: @padded_size(
// SIZES-NOT: tensor.pad
// SIZES: tensor.dim %arg0
// SIZES: affine.apply
func.func @padded_size(%t: tensor<?xf32>, %x: f32) -> index {
  %zero = arith.constant 0 : index
  %padded = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %n = tensor.dim %padded, %zero : tensor<?xf32>
  return %n : index
}
