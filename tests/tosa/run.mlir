// RUN: irlab-opt %s --run=images | FileCheck %s --check-prefix=IMAGES
// RUN: irlab-opt %s --run=scaling | FileCheck %s --check-prefix=SCALING
// RUN: irlab-opt %s --tosa-to-linalg-pipeline | FileCheck %s --implicit-check-not=tosa.
// RUN: irlab-opt %s --tosa-to-arith="include-apply-rescale use-32-bit" | FileCheck %s --check-prefix=HALVES
// RUN: irlab-opt %s --run=loops | FileCheck %s --check-prefix=LOOPS

// CHECK-LABEL: @images
// CHECK: linalg.pooling_nhwc_sum
// IMAGES: dense<[10, 15, 25]>
// IMAGES: dense<[20, 30, 40, 50, 60]>
// IMAGES: dense<[11, 21, 51, 41, 91, 61, 91]>
func.func @images() -> (tensor<3xi8>, tensor<5xi32>, tensor<7xi32>) {
  %x = "tosa.const"() {values = dense<[[[[10], [20], [30]]]]> : tensor<1x1x3x1xi8>} : () -> tensor<1x1x3x1xi8>
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %flat = tosa.const_shape {values = dense<-1> : tensor<1xindex>} : () -> !tosa.shape<1>
  // The padding does not count in a mean.
  %mean = tosa.avg_pool2d %x, %zero, %zero {acc_type = i32, kernel = array<i64: 1, 2>, pad = array<i64: 0, 0, 1, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x1x3x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x3x1xi8>
  %0 = tosa.reshape %mean, %flat : (tensor<1x1x3x1xi8>, !tosa.shape<1>) -> tensor<3xi8>

  %scale = tosa.const_shape {values = dense<[1, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %none = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %wide = tosa.resize %x, %scale, %none, %none {mode = BILINEAR}
      : (tensor<1x1x3x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x5x1xi32>
  %1 = tosa.reshape %wide, %flat : (tensor<1x1x5x1xi32>, !tosa.shape<1>) -> tensor<5xi32>

  %kernel = "tosa.const"() {values = dense<[[[[1], [2], [3]]]]> : tensor<1x1x3x1xi8>} : () -> tensor<1x1x3x1xi8>
  %bias = "tosa.const"() {values = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %spread = tosa.transpose_conv2d %x, %kernel, %bias, %zero, %zero {acc_type = i32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 2>}
      : (tensor<1x1x3x1xi8>, tensor<1x1x3x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x7x1xi32>
  %2 = tosa.reshape %spread, %flat : (tensor<1x1x7x1xi32>, !tosa.shape<1>) -> tensor<7xi32>
  return %0, %1, %2 : tensor<3xi8>, tensor<5xi32>, tensor<7xi32>
}

// Halves, rounds, adds the zero point and saturates.
// SCALING: dense<[6, 1, 127]>
func.func @scaling() -> tensor<3xi8> {
  %x = "tosa.const"() {values = dense<[5, -5, 1000]> : tensor<3xi32>} : () -> tensor<3xi32>
  %multiplier = "tosa.const"() {values = dense<1073741824> : tensor<1xi32>} : () -> tensor<1xi32>
  %shift = "tosa.const"() {values = dense<31> : tensor<1xi8>} : () -> tensor<1xi8>
  %from = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %to = "tosa.const"() {values = dense<3> : tensor<1xi8>} : () -> tensor<1xi8>
  %0 = tosa.rescale %x, %multiplier, %shift, %from, %to
      {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true}
      : (tensor<3xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<3xi8>
  return %0 : tensor<3xi8>
}

// The check of meaning holds this against the form in 64 bits.
// HALVES-LABEL: @halves
// HALVES: arith.mulsi_extended
// HALVES-NOT: i64
// HALVES: return
func.func @halves(%x: i32, %multiplier: i32, %bits: i8) -> i32 {
  %mask = arith.constant 61 : i8
  %shift = arith.andi %bits, %mask : i8
  %0 = tosa.apply_scale %x, %multiplier, %shift {rounding_mode = DOUBLE_ROUND} : (i32, i32, i8) -> i32
  return %0 : i32
}

// LOOPS: dense<16>
func.func @loops() -> tensor<i32> {
  %one = "tosa.const"() {values = dense<1> : tensor<i32>} : () -> tensor<i32>
  %ten = "tosa.const"() {values = dense<10> : tensor<i32>} : () -> tensor<i32>
  %0 = tosa.while_loop (%x = %one) : (tensor<i32>) -> tensor<i32> {
    %is_small = tosa.greater %ten, %x : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %is_small : tensor<i1>
  } do {
  ^bb0(%x: tensor<i32>):
    %twice = tosa.add %x, %x : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %twice : tensor<i32>
  }
  return %0 : tensor<i32>
}
