// RUN: irlab-opt %s --canonicalize | FileCheck %s
// RUN: irlab-opt %s --tosa-infer-shapes | FileCheck %s --check-prefix=SHAPES
// RUN: irlab-opt %s --tosa-layerwise-constant-fold | FileCheck %s --check-prefix=FOLD

// CHECK-LABEL: @clamps
// CHECK-NEXT: tosa.clamp %arg0 {max_val = 4 : i8, min_val = 0 : i8}
// CHECK-NEXT: return
func.func @clamps(%x: tensor<3xi8>) -> tensor<3xi8> {
  %0 = tosa.clamp %x {min_val = -3 : i8, max_val = 4 : i8} : (tensor<3xi8>) -> tensor<3xi8>
  %1 = tosa.clamp %0 {min_val = 0 : i8, max_val = 9 : i8} : (tensor<3xi8>) -> tensor<3xi8>
  return %1 : tensor<3xi8>
}

// Zero times NaN is not zero.
// CHECK-LABEL: @times_zero
// CHECK: tosa.mul
func.func @times_zero(%x: tensor<2xf32>) -> tensor<2xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<2xf32>} : () -> tensor<2xf32>
  %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %0 = tosa.mul %x, %zero, %shift : (tensor<2xf32>, tensor<2xf32>, tensor<1xi8>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @slice_of_concat
// CHECK-NEXT: return %arg1
func.func @slice_of_concat(%a: tensor<2xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %both = tosa.concat %a, %b {axis = 0 : i32} : (tensor<2xi32>, tensor<3xi32>) -> tensor<5xi32>
  %start = tosa.const_shape {values = dense<2> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<3> : tensor<1xindex>} : () -> !tosa.shape<1>
  %0 = tosa.slice %both, %start, %size : (tensor<5xi32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// SHAPES-LABEL: @open
// SHAPES-NEXT: -> tensor<2x3xi32>
// SHAPES-NEXT: -> tensor<2x1xi32>
// SHAPES-NEXT: tensor.cast %1 : tensor<2x1xi32> to tensor<?x?xi32>
func.func @open(%a: tensor<2x1xi32>, %b: tensor<1x3xi32>) -> tensor<?x?xi32> {
  %0 = tosa.add %a, %b : (tensor<2x1xi32>, tensor<1x3xi32>) -> tensor<*xi32>
  %1 = tosa.reduce_sum %0 {axis = 1 : i32} : (tensor<*xi32>) -> tensor<?x?xi32>
  return %1 : tensor<?x?xi32>
}

// FOLD-LABEL: @constants
// FOLD-NEXT: dense<{{\[\[}}4], [6]]>
// FOLD-NEXT: return
func.func @constants() -> tensor<2x1xi32> {
  %0 = "tosa.const"() {values = dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %1 = tosa.transpose %0 {perms = array<i32: 1, 0>} : (tensor<2x2xi32>) -> tensor<2x2xi32>
  %2 = tosa.reduce_sum %1 {axis = 1 : i32} : (tensor<2x2xi32>) -> tensor<2x1xi32>
  return %2 : tensor<2x1xi32>
}
