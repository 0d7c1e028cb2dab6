// The expected text is that of mlir-opt 22.
// RUN: irlab-opt %s --empty-tensor-to-alloc-tensor --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @plain(
// CHECK-NEXT: %0 = bufferization.alloc_tensor() : tensor<4xf32>
// CHECK-NEXT: return %0 : tensor<4xf32>
func.func @plain() -> tensor<4xf32> {
  %r = tensor.empty() : tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @no_dimensions(
// CHECK-NEXT: %0 = bufferization.alloc_tensor() : tensor<i1>
// CHECK-NEXT: return %0 : tensor<i1>
func.func @no_dimensions() -> tensor<i1> {
  %r = tensor.empty() : tensor<i1>
  return %r : tensor<i1>
}

// CHECK-LABEL: func.func @no_elements(
// CHECK-NEXT: %0 = bufferization.alloc_tensor() : tensor<0xi8>
// CHECK-NEXT: return %0 : tensor<0xi8>
func.func @no_elements() -> tensor<0xi8> {
  %r = tensor.empty() : tensor<0xi8>
  return %r : tensor<0xi8>
}

// CHECK-LABEL: func.func @unknown_size(
// CHECK-NEXT: %0 = bufferization.alloc_tensor(%arg0) : tensor<?x3xf32>
// CHECK-NEXT: return %0 : tensor<?x3xf32>
func.func @unknown_size(%n: index) -> tensor<?x3xf32> {
  %r = tensor.empty(%n) : tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}

// CHECK-LABEL: func.func @constant_size(
// CHECK-NEXT: %c5 = arith.constant 5 : index
// CHECK-NEXT: %0 = bufferization.alloc_tensor(%c5) : tensor<?x3xf32>
// CHECK-NEXT: return %0 : tensor<?x3xf32>
func.func @constant_size() -> tensor<?x3xf32> {
  %n = arith.constant 5 : index
  %r = tensor.empty(%n) : tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}

// CHECK-LABEL: func.func @encoded(
// CHECK-NEXT: %0 = bufferization.alloc_tensor() : tensor<4xf32, "dense">
// CHECK-NEXT: return %0 : tensor<4xf32, "dense">
func.func @encoded() -> tensor<4xf32, "dense"> {
  %r = tensor.empty() : tensor<4xf32, "dense">
  return %r : tensor<4xf32, "dense">
}

// CHECK-LABEL: func.func @filled(
// CHECK-NEXT: %0 = bufferization.alloc_tensor() : tensor<4xf32>
// CHECK-NEXT: %1 = linalg.fill ins(%arg0 : f32) outs(%0 : tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: return %1 : tensor<4xf32>
func.func @filled(%x: f32) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %r = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @unused(
// CHECK-NEXT: return %arg0 : tensor<4xf32>
func.func @unused(%r: tensor<4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @size_asked(
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: return %c3 : index
func.func @size_asked(%n: index) -> index {
  %one = arith.constant 1 : index
  %e = tensor.empty(%n) : tensor<?x3xf32>
  %r = tensor.dim %e, %one : tensor<?x3xf32>
  return %r : index
}

// CHECK-LABEL: func.func @in_a_branch(
// CHECK-NEXT: %0 = scf.if %arg0 -> (tensor<4xf32>) {
// CHECK-NEXT: %1 = bufferization.alloc_tensor() : tensor<4xf32>
// CHECK-NEXT: scf.yield %1 : tensor<4xf32>
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %arg1 : tensor<4xf32>
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : tensor<4xf32>
func.func @in_a_branch(%c: i1, %t: tensor<4xf32>) -> tensor<4xf32> {
  %r = scf.if %c -> tensor<4xf32> {
    %e = tensor.empty() : tensor<4xf32>
    scf.yield %e : tensor<4xf32>
  } else {
    scf.yield %t : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}
