// RUN: irlab-opt %s --irdl-file=%S/means.irdl --patterns=%S/shaped.pdll --apply-patterns --allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: @dense
// CHECK-NEXT:  arith.constant dense<[4, -8]> : tensor<2xi32>
func.func @dense() -> tensor<2xi32> {
  %0 = arith.constant dense<[1, -2]> : tensor<2xi32>
  %1 = "x.scale"(%0) {by = 3 : i32} : (tensor<2xi32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}

// CHECK-LABEL: @shapes
// CHECK-NEXT:  {flipped = memref<5x4x2xi8>, last = 5 : i64, row = !my.row<1 of f32>, size = 1 : i64}
// CHECK-NEXT:  "x.describe"
func.func @shapes(%known: memref<4x5xf32>, %open: tensor<?xf32>) {
  "x.describe"(%known) : (memref<4x5xf32>) -> ()
  "x.describe"(%open) : (tensor<?xf32>) -> ()
  return
}

// CHECK-LABEL: @region
// CHECK:       arith.constant dense<7> : tensor<i32>
// CHECK:       linalg.reduce { arith.addi
// CHECK:       "x.sum"(%arg1)
func.func @region(%row: tensor<3xi32>, %floats: tensor<3xf32>) -> (i32, f32) {
  %0 = "x.sum"(%row) : (tensor<3xi32>) -> i32
  %1 = "x.sum"(%floats) : (tensor<3xf32>) -> f32
  return %0, %1 : i32, f32
}
