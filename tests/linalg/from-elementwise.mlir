// The expected text is that of mlir-opt 22.
// RUN: irlab-opt %s --convert-elementwise-to-linalg --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @add(
// CHECK-NEXT: %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg1 : tensor<4xf32>, tensor<4xf32>) outs(%arg0 : tensor<4xf32>) {
// CHECK-NEXT: ^bb0(%in: f32, %in_0: f32, %out: f32):
// CHECK-NEXT: %1 = arith.addf %in, %in_0 : f32
// CHECK-NEXT: linalg.yield %1 : f32
// CHECK-NEXT: } -> tensor<4xf32>
// CHECK-NEXT: return %0 : tensor<4xf32>
func.func @add(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %r = arith.addf %a, %b : tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @unknown_size(
// CHECK-NEXT: %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<?x3xf32>) outs(%arg0 : tensor<?x3xf32>) {
// CHECK-NEXT: ^bb0(%in: f32, %out: f32):
// CHECK-NEXT: %1 = math.exp %in : f32
// CHECK-NEXT: linalg.yield %1 : f32
// CHECK-NEXT: } -> tensor<?x3xf32>
// CHECK-NEXT: return %0 : tensor<?x3xf32>
func.func @unknown_size(%a: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %r = math.exp %a : tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}

// CHECK-LABEL: func.func @no_dimensions(
// CHECK-NEXT: %0 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []} ins(%arg0, %arg0 : tensor<i32>, tensor<i32>) outs(%arg0 : tensor<i32>) {
// CHECK-NEXT: ^bb0(%in: i32, %in_0: i32, %out: i32):
// CHECK-NEXT: %1 = arith.muli %in, %in_0 : i32
// CHECK-NEXT: linalg.yield %1 : i32
// CHECK-NEXT: } -> tensor<i32>
// CHECK-NEXT: return %0 : tensor<i32>
func.func @no_dimensions(%a: tensor<i32>) -> tensor<i32> {
  %r = arith.muli %a, %a : tensor<i32>
  return %r : tensor<i32>
}

// CHECK-LABEL: func.func @compare(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = tensor.dim %arg0, %c0 : tensor<?x3xf32>
// CHECK-NEXT: %0 = tensor.empty(%dim) : tensor<?x3xi1>
// CHECK-NEXT: %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%arg0, %arg1 : tensor<?x3xf32>, tensor<?x3xf32>) outs(%0 : tensor<?x3xi1>) {
// CHECK-NEXT: ^bb0(%in: f32, %in_0: f32, %out: i1):
// CHECK-NEXT: %2 = arith.cmpf olt, %in, %in_0 : f32
// CHECK-NEXT: linalg.yield %2 : i1
// CHECK-NEXT: } -> tensor<?x3xi1>
// CHECK-NEXT: return %1 : tensor<?x3xi1>
func.func @compare(%a: tensor<?x3xf32>, %b: tensor<?x3xf32>) -> tensor<?x3xi1> {
  %r = arith.cmpf olt, %a, %b : tensor<?x3xf32>
  return %r : tensor<?x3xi1>
}

// CHECK-LABEL: func.func @select(
// CHECK-NEXT: %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg1, %arg2 : tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) outs(%arg1 : tensor<4xf32>) {
// CHECK-NEXT: ^bb0(%in: i1, %in_0: f32, %in_1: f32, %out: f32):
// CHECK-NEXT: %1 = arith.select %in, %in_0, %in_1 : f32
// CHECK-NEXT: linalg.yield %1 : f32
// CHECK-NEXT: } -> tensor<4xf32>
// CHECK-NEXT: return %0 : tensor<4xf32>
func.func @select(%a: tensor<4xi1>, %b: tensor<4xf32>, %c: tensor<4xf32>) -> tensor<4xf32> {
  %r = arith.select %a, %b, %c : tensor<4xi1>, tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @widen(
// CHECK-NEXT: %0 = tensor.empty() : tensor<2x2xi32>
// CHECK-NEXT: %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<2x2xi8>) outs(%0 : tensor<2x2xi32>) {
// CHECK-NEXT: ^bb0(%in: i8, %out: i32):
// CHECK-NEXT: %2 = arith.extsi %in : i8 to i32
// CHECK-NEXT: linalg.yield %2 : i32
// CHECK-NEXT: } -> tensor<2x2xi32>
// CHECK-NEXT: return %1 : tensor<2x2xi32>
func.func @widen(%a: tensor<2x2xi8>) -> tensor<2x2xi32> {
  %r = arith.extsi %a : tensor<2x2xi8> to tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

// CHECK-LABEL: func.func @flags(
// CHECK-NEXT: %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg1 : tensor<4xf32>, tensor<4xf32>) outs(%arg0 : tensor<4xf32>) {
// CHECK-NEXT: ^bb0(%in: f32, %in_0: f32, %out: f32):
// CHECK-NEXT: %1 = arith.mulf %in, %in_0 fastmath<fast> : f32
// CHECK-NEXT: linalg.yield %1 : f32
// CHECK-NEXT: } -> tensor<4xf32>
// CHECK-NEXT: return %0 : tensor<4xf32>
func.func @flags(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %r = arith.mulf %a, %b fastmath<fast> : tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @three_operands(
// CHECK-NEXT: %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg1, %arg2 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) outs(%arg0 : tensor<4xf32>) {
// CHECK-NEXT: ^bb0(%in: f32, %in_0: f32, %in_1: f32, %out: f32):
// CHECK-NEXT: %1 = math.fma %in, %in_0, %in_1 : f32
// CHECK-NEXT: linalg.yield %1 : f32
// CHECK-NEXT: } -> tensor<4xf32>
// CHECK-NEXT: return %0 : tensor<4xf32>
func.func @three_operands(%a: tensor<4xf32>, %b: tensor<4xf32>, %c: tensor<4xf32>) -> tensor<4xf32> {
  %r = math.fma %a, %b, %c : tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @two_results(
// CHECK-NEXT: %0:2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg0 : tensor<4xi8>, tensor<4xi8>) outs(%arg0, %arg0 : tensor<4xi8>, tensor<4xi8>) {
// CHECK-NEXT: ^bb0(%in: i8, %in_0: i8, %out: i8, %out_1: i8):
// CHECK-NEXT: %low, %high = arith.mului_extended %in, %in_0 : i8
// CHECK-NEXT: linalg.yield %low, %high : i8, i8
// CHECK-NEXT: } -> (tensor<4xi8>, tensor<4xi8>)
// CHECK-NEXT: return %0#1 : tensor<4xi8>
func.func @two_results(%a: tensor<4xi8>) -> tensor<4xi8> {
  %low, %r = arith.mului_extended %a, %a : tensor<4xi8>
  return %r : tensor<4xi8>
}

// CHECK-LABEL: func.func @chain(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = tensor.dim %arg0, %c0 : tensor<?xi32>
// CHECK-NEXT: %0 = tensor.empty(%dim) : tensor<?xf32>
// CHECK-NEXT: %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<?xi32>) outs(%0 : tensor<?xf32>) {
// CHECK-NEXT: ^bb0(%in: i32, %out: f32):
// CHECK-NEXT: %3 = arith.sitofp %in : i32 to f32
// CHECK-NEXT: linalg.yield %3 : f32
// CHECK-NEXT: } -> tensor<?xf32>
// CHECK-NEXT: %2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%1 : tensor<?xf32>) outs(%1 : tensor<?xf32>) {
// CHECK-NEXT: ^bb0(%in: f32, %out: f32):
// CHECK-NEXT: %3 = arith.negf %in : f32
// CHECK-NEXT: linalg.yield %3 : f32
// CHECK-NEXT: } -> tensor<?xf32>
// CHECK-NEXT: return %2 : tensor<?xf32>
func.func @chain(%a: tensor<?xi32>) -> tensor<?xf32> {
  %x = arith.sitofp %a : tensor<?xi32> to tensor<?xf32>
  %r = arith.negf %x : tensor<?xf32>
  return %r : tensor<?xf32>
}
