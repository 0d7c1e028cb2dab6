// RUN: irlab-opt %s --split-input-file --transform-interpreter 2>&1 | FileCheck %s --implicit-check-not=warning

// Constants show that 30 points fit in eight bits, so there is nothing to warn of.
// CHECK-LABEL: func.func @narrow
// CHECK: scf.for %[[POINT:[a-z0-9]+]] = {{.*}} : i8
// CHECK-NEXT: arith.remsi %[[POINT]]
// CHECK-NEXT: arith.divsi %[[POINT]]
// CHECK-NOT: scf.for
// CHECK: return
func.func @narrow(%start: i8) -> i8 {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %c3 = arith.constant 3 : i8
  %c17 = arith.constant 17 : i8
  %r = scf.for %i = %c0 to %c17 step %c3 iter_args(%a = %start) -> i8 : i8 {
    %s = scf.for %j = %c3 to %c17 step %c3 iter_args(%b = %a) -> i8 : i8 {
      %t = arith.muli %b, %j : i8
      %u = arith.addi %t, %i : i8
      scf.yield %u : i8
    }
    scf.yield %s : i8
  } {outer}
  return %r : i8
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {outer} in %root : (!transform.any_op) -> !transform.any_op
    %one = transform.loop.coalesce %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// A size is never negative, so the count needs no `arith.maxsi`.
// CHECK-LABEL: func.func @unroll
// CHECK-NOT: arith.maxsi
// CHECK: arith.divui
func.func @unroll(%m: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %n = memref.dim %m, %c0 : memref<?xindex>
  scf.for %i = %c0 to %n step %c2 {
    memref.store %i, %m[%i] : memref<?xindex>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %op {factor = 3} : !transform.any_op
    transform.yield
  }
}

// -----

// The fourth thread has nothing to do, and its part of the image is empty, though the stride is wider than the window.
// CHECK-LABEL: func.func @idle_thread
// CHECK: scf.forall
func.func @idle_thread(%x: tensor<1x9x1xi32>, %w: tensor<1x1x1xi32>, %y: tensor<1x5x1xi32>) -> tensor<1x5x1xi32> {
  %r = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>}
         ins(%x, %w : tensor<1x9x1xi32>, tensor<1x1x1xi32>) outs(%y : tensor<1x5x1xi32>) -> tensor<1x5x1xi32>
  return %r : tensor<1x5x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_forall %op num_threads [0, 4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// With `apply_cleanup`, a producer is fused from behind a cast and a slice.
// CHECK-LABEL: func.func @clean_up
// CHECK: scf.for
// CHECK: linalg.exp {{.*}} -> tensor<?x6xf32>
// CHECK: linalg.abs
func.func @clean_up(%a: tensor<8x8xf32>, %out: tensor<6x6xf32>) -> tensor<6x6xf32> {
  %e = linalg.exp ins(%a : tensor<8x8xf32>) outs(%a : tensor<8x8xf32>) -> tensor<8x8xf32>
  %c = tensor.cast %e : tensor<8x8xf32> to tensor<?x8xf32>
  %s = tensor.extract_slice %c[1, 2] [6, 6] [1, 1] : tensor<?x8xf32> to tensor<6x6xf32>
  %r = linalg.abs ins(%s : tensor<6x6xf32>) outs(%out : tensor<6x6xf32>) -> tensor<6x6xf32>
  return %r : tensor<6x6xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.abs"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.fuse %op tile_sizes [4, 0] {apply_cleanup}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
