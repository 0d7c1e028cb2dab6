// RUN: irlab-opt %s --run=integers | FileCheck %s --check-prefix=INTEGERS
// RUN: irlab-opt %s --run=windows | FileCheck %s --check-prefix=WINDOWS
// RUN: irlab-opt %s --run=indices | FileCheck %s --check-prefix=INDICES
// RUN: irlab-opt %s --run=normalize | FileCheck %s --check-prefix=NORMALIZE
// RUN: irlab-opt %s --run=loop | FileCheck %s --check-prefix=LOOP
// RUN: irlab-opt %s --run=elided 2>&1 | FileCheck %s --check-prefix=ELIDED

// INTEGERS: dense<[-1, -128, -3]>
// INTEGERS: dense<[7, 0, -1]>
// INTEGERS: dense<[1, 0, 49]>
// INTEGERS: dense<[255, 0, 0]> : tensor<3xui8>
func.func @integers() -> (tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xui8>) {
  %a = stablehlo.constant dense<[7, -128, -7]> : tensor<3xi8>
  %b = stablehlo.constant dense<[0, -1, 2]> : tensor<3xi8>
  %0 = stablehlo.divide %a, %b : tensor<3xi8>
  %1 = stablehlo.remainder %a, %b : tensor<3xi8>
  %2 = stablehlo.power %a, %b : tensor<3xi8>
  %f = stablehlo.constant dense<[300.0, -4.0, 0x7FC00000]> : tensor<3xf32>
  %3 = stablehlo.convert %f : (tensor<3xf32>) -> tensor<3xui8>
  return %0, %1, %2, %3 : tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xui8>
}

// WINDOWS: dense<[9, 2, 9, 3, 9, 4, 9]>
// WINDOWS: dense<[1, 3, 6, 10]>
// WINDOWS: dense<[0, 10, 0, 20]>
// Each of two features has its own kernel.
// WINDOWS: dense<{{\[\[\[}}50], [250]]]>
func.func @windows() -> (tensor<7xi32>, tensor<4xi32>, tensor<4xi32>, tensor<1x2x1xi32>) {
  %x = stablehlo.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %nine = stablehlo.constant dense<9> : tensor<i32>
  %0 = stablehlo.pad %x, %nine, low = [-1], high = [1], interior = [1] : (tensor<4xi32>, tensor<i32>) -> tensor<7xi32>
  %1 = "stablehlo.reduce_window"(%x, %zero) <{window_dimensions = array<i64: 4>, padding = dense<[[3, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
  }) : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  %source = stablehlo.constant dense<[10, 20]> : tensor<2xi32>
  %2 = "stablehlo.select_and_scatter"(%x, %source, %zero) <{window_dimensions = array<i64: 2>, window_strides = array<i64: 2>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %stays = stablehlo.compare GE, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %stays : tensor<i1>
  }, {
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
  }) : (tensor<4xi32>, tensor<2xi32>, tensor<i32>) -> tensor<4xi32>
  %image = stablehlo.reshape %x : (tensor<4xi32>) -> tensor<1x2x2xi32>
  %kernel = stablehlo.constant dense<[[[10, 20]], [[30, 40]]]> : tensor<2x1x2xi32>
  %3 = stablehlo.convolution(%image, %kernel) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {}
      {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x2x2xi32>, tensor<2x1x2xi32>) -> tensor<1x2x1xi32>
  return %0, %1, %2, %3 : tensor<7xi32>, tensor<4xi32>, tensor<4xi32>, tensor<1x2x1xi32>
}

// A gather moves a slice until it fits, and a scatter skips it.
// INDICES: dense<{{\[\[}}8, 5], [8, 1]]>
// INDICES: dense<[5, 16, 10, 8, 1]>
// INDICES: dense<[1, 3, 0]>
func.func @indices() -> (tensor<2x2xi32>, tensor<5xi32>, tensor<3xi32>) {
  %x = stablehlo.constant dense<[5, 8, 5, 8, 1]> : tensor<5xi32>
  %starts = stablehlo.constant dense<[1, 4]> : tensor<2xi32>
  %0 = "stablehlo.gather"(%x, %starts) <{slice_sizes = array<i64: 2>,
      dimension_numbers = #stablehlo.gather<offset_dims = [1], start_index_map = [0], index_vector_dim = 1>}>
      : (tensor<5xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  %1 = "stablehlo.scatter"(%x, %starts, %0) <{scatter_dimension_numbers =
      #stablehlo.scatter<update_window_dims = [1], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
  }) : (tensor<5xi32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<5xi32>
  %2:2 = chlo.top_k(%x, k = 3) : tensor<5xi32> -> (tensor<3xi32>, tensor<3xi32>)
  return %0, %1, %2#1 : tensor<2x2xi32>, tensor<5xi32>, tensor<3xi32>
}

// NORMALIZE: dense<{{\[\[}}-2.000000e+00], [4.000000e+00]]>
// NORMALIZE: dense<3.000000e+00>
// NORMALIZE: dense<4.000000e+00>
// NORMALIZE: dense<6.000000e+00>
func.func @normalize() -> (tensor<2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) {
  %x = stablehlo.constant dense<[[1.0], [5.0]]> : tensor<2x1xf32>
  %scale = stablehlo.constant dense<3.0> : tensor<1xf32>
  %offset = stablehlo.constant dense<1.0> : tensor<1xf32>
  %0:3 = "stablehlo.batch_norm_training"(%x, %scale, %offset) <{epsilon = 0.0 : f32, feature_index = 1 : i64}>
      : (tensor<2x1xf32>, tensor<1xf32>, tensor<1xf32>) -> (tensor<2x1xf32>, tensor<1xf32>, tensor<1xf32>)
  %1:3 = "stablehlo.batch_norm_grad"(%x, %scale, %0#1, %0#2, %0#0) <{epsilon = 0.0 : f32, feature_index = 1 : i64}>
      : (tensor<2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<2x1xf32>) -> (tensor<2x1xf32>, tensor<1xf32>, tensor<1xf32>)
  return %0#0, %0#1, %0#2, %1#1 : tensor<2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>
}

// LOOP: dense<243> : tensor<ui32>
func.func @loop() -> tensor<ui32> {
  %three = stablehlo.constant dense<3> : tensor<ui32>
  %limit = stablehlo.constant dense<100> : tensor<ui32>
  %0 = stablehlo.while(%x = %three) : tensor<ui32> cond {
    %goes_on = stablehlo.compare LT, %x, %limit : (tensor<ui32>, tensor<ui32>) -> tensor<i1>
    stablehlo.return %goes_on : tensor<i1>
  } do {
    %next = stablehlo.composite "my.times" %x, %three {decomposition = @times} : (tensor<ui32>, tensor<ui32>) -> tensor<ui32>
    stablehlo.return %next : tensor<ui32>
  }
  return %0 : tensor<ui32>
}

func.func private @times(%a: tensor<ui32>, %b: tensor<ui32>) -> tensor<ui32> {
  %0 = stablehlo.multiply %a, %b : tensor<ui32>
  return %0 : tensor<ui32>
}

// ELIDED-DAG: remark: constants whose elements are elided
// ELIDED-DAG: dense<[{{.*}}, {{.*}}]> : tensor<2xf32>
func.func @elided() -> tensor<2xf32> {
  %weights = stablehlo.constant dense_resource<__elided__> : tensor<2xf32>
  return %weights : tensor<2xf32>
}

// RUN: irlab-opt %s --run=bits | FileCheck %s --check-prefix=BITS
// BITS: dense<513> : tensor<ui16>
// BITS: dense<[1, 2]> : tensor<2xui8>
// BITS: dense<[4, 8]> : tensor<2xui32>
// BITS: dense<{{\[\[}}1, 2], [1, 2]]>
func.func @bits() -> (tensor<ui16>, tensor<2xui8>, tensor<2xui32>, tensor<?x?xui8>) {
  %bytes = stablehlo.constant dense<[1, 2]> : tensor<2xui8>
  %0 = stablehlo.bitcast_convert %bytes : (tensor<2xui8>) -> tensor<ui16>
  %1 = stablehlo.bitcast_convert %0 : (tensor<ui16>) -> tensor<2xui8>
  // A region may have any op, and values from outside.
  %four = stablehlo.constant dense<4> : tensor<ui32>
  %2 = "stablehlo.map"(%bytes) <{dimensions = array<i64: 0>}> ({
  ^bb0(%byte: tensor<ui8>):
    %wide = stablehlo.convert %byte : (tensor<ui8>) -> tensor<ui32>
    %product = func.call @times(%wide, %four) : (tensor<ui32>, tensor<ui32>) -> tensor<ui32>
    stablehlo.return %product : tensor<ui32>
  }) : (tensor<2xui8>) -> tensor<2xui32>
  %shape = stablehlo.constant dense<2> : tensor<2xi32>
  %3 = stablehlo.dynamic_broadcast_in_dim %bytes, %shape, dims = [1] : (tensor<2xui8>, tensor<2xi32>) -> tensor<?x?xui8>
  return %0, %1, %2, %3 : tensor<ui16>, tensor<2xui8>, tensor<2xui32>, tensor<?x?xui8>
}
