// RUN: irlab-opt %s --eliminate-empty-tensors | FileCheck %s --check-prefix=EMPTY
// RUN: irlab-opt %s --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops test-analysis-only print-conflicts" | FileCheck %s --check-prefix=MARKED
// RUN: irlab-opt %s --one-shot-bufferize="dialect-filter=linalg allow-unknown-ops" | FileCheck %s --check-prefix=FILTERED
// RUN: not irlab-opt %s --one-shot-bufferize=bufferize-function-boundaries 2>&1 | FileCheck %s --check-prefix=LOOP

// EMPTY-LABEL: @filled_part(
// EMPTY: %[[PART:.*]] = tensor.extract_slice %arg0[2] [4] [1]
// EMPTY: linalg.fill ins(%arg1 : f32) outs(%[[PART]]
// FILTERED-LABEL: @filled_part(
// FILTERED: linalg.fill {{.*}} memref<4xf32
// FILTERED: tensor.insert_slice
func.func @filled_part(%t: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %filled into %t[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}

// MARKED-LABEL: @conflict(
// MARKED: tensor.insert {{.*}}CONFL-WRITE{{.*}} __inplace_operands_attr__ = ["none", "false", "none"]
// MARKED: tensor.extract {{.*}}READ
func.func @conflict(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %new, %old : tensor<4xf32>, f32
}

// LOOP: error:
// LOOP: allow-return-allocs-from-loops
func.func @new_each_time(%t: tensor<4xf32>, %x: f32, %n: index) -> tensor<4xf32> {
  %one = arith.constant 1 : index
  %r = scf.for %i = %one to %n step %one iter_args(%u = %t) -> tensor<4xf32> {
    %new = tensor.splat %x : tensor<4xf32>
    scf.yield %new : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}
