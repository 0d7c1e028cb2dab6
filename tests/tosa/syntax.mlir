// RUN: irlab-opt %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: tosa.variable @state = dense<0> : tensor<2xi32>
tosa.variable @state = dense<0> : tensor<2xi32>

// CHECK-LABEL: @modes
func.func @modes(%x: tensor<2xf32>, %p: tensor<i1>) {
  // CHECK: tosa.maximum %arg0, %arg0 :
  %0 = tosa.maximum %x, %x {nan_mode = PROPAGATE} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  // CHECK: tosa.argmax %arg0 {axis = 0 : i32, nan_mode = IGNORE}
  %1 = tosa.argmax %x {nan_mode = "IGNORE", axis = 0 : i32} : (tensor<2xf32>) -> tensor<i32>
  // CHECK: tosa.cond_if %arg1 (%arg2 = %arg0) : tensor<i1> (tensor<2xf32>) -> tensor<2xf32> {
  // CHECK-NEXT: ^bb0(%arg2: tensor<2xf32>):
  %2 = "tosa.cond_if"(%p, %x) ({
  ^bb0(%a: tensor<2xf32>):
    tosa.yield %a : tensor<2xf32>
  }, {
  ^bb0(%a: tensor<2xf32>):
    tosa.yield %0 : tensor<2xf32>
  }) : (tensor<i1>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%x: tensor<1x5x5x1xf32>, %row: tensor<5xf32>, %shape: !tosa.shape<1>) {
  // expected-error @+1 {{don't have matching ranks}}
  %0 = tosa.add %x, %row : (tensor<1x5x5x1xf32>, tensor<5xf32>) -> tensor<1x5x5x5xf32>
  // expected-error @+1 {{3 is not divisible by the stride 2}}
  %1 = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
      : (tensor<1x5x5x1xf32>) -> tensor<1x2x2x1xf32>
  // expected-error @+1 {{not compile time resolvable}}
  %2 = tosa.reshape %x, %shape : (tensor<1x5x5x1xf32>, !tosa.shape<1>) -> tensor<25xf32>
  // expected-error @+1 {{incompatible with the inferred shape [1]}}
  %3 = tosa.reduce_sum %row {axis = 0 : i32} : (tensor<5xf32>) -> tensor<5xf32>
  return
}

// -----

// An attribute that is named like the property of another op has no meaning.
// CHECK-LABEL: @namesakes(
func.func @namesakes(%x: tensor<1x4x4x1xf32>, %w: tensor<1x1x1x1xf32>, %z: tensor<1xf32>) {
  // CHECK-NEXT: tosa.conv2d {{.*}} kernel = array<i64: 3>
  %0 = tosa.conv2d %x, %w, %z, %z, %z {acc_type = f32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>,
      dilation = array<i64: 1, 1>, kernel = array<i64: 3>}
      : (tensor<1x4x4x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x1xf32>
  // CHECK-NEXT: tosa.max_pool2d {{.*}}dilation = array<i64: 2>
  %1 = tosa.max_pool2d %x {kernel = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>,
      dilation = array<i64: 2>} : (tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>
  return
}
