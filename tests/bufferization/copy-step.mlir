// RUN: irlab-opt %s --one-shot-bufferize=bufferize-function-boundaries --trace-rewrites 2>&1 | FileCheck %s

// CHECK: copy-before-write on `bufferization.alloc_tensor`
// CHECK-SAME: `tensor.insert` at [[@LINE+3]]:10 would overwrite a tensor that `tensor.extract` at [[@LINE+4]]:10 reads later
// CHECK-NOT: copy-before-write
func.func @f(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %new, %old : tensor<4xf32>, f32
}
