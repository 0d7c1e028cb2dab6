// RUN: not irlab-opt %s --split-input-file --transform-interpreter --check-meaning 2>&1 | FileCheck %s

// Each schedule is obeyed with a warning, and the check of meaning finds an input for which the assumption is false.

// CHECK: warning: coalescing assumes that at most one of these loops has an upper bound below its lower one
// CHECK: error: {{.*}}changes the meaning of `@backwards`
func.func @backwards(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %n to %c0 step %c1 {
    scf.for %j = %n to %c0 step %c1 {
      vector.print %j : index
    }
  } {outer}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {outer} in %root : (!transform.any_op) -> !transform.any_op
    %one = transform.loop.coalesce %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// CHECK: warning: coalescing assumes that the number of points fits the type of the variable
// CHECK: error: {{.*}}changes the meaning of `@overflow`
func.func @overflow() {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %c12 = arith.constant 12 : i8
  scf.for %i = %c0 to %c12 step %c1 : i8 {
    scf.for %j = %c0 to %c12 step %c1 : i8 {
      vector.print %j : i8
    }
  } {outer}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {outer} in %root : (!transform.any_op) -> !transform.any_op
    %one = transform.loop.coalesce %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// CHECK: warning: hoisting assumes that this loop runs
// CHECK: error: {{.*}}changes the meaning of `@may_not_run`
func.func @may_not_run(%t: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %t) -> tensor<?xf32> {
    %part = tensor.extract_slice %old[0] [50] [1] : tensor<?xf32> to tensor<50xf32>
    %twice = arith.addf %part, %part : tensor<50xf32>
    %new = tensor.insert_slice %twice into %old[0] [50] [1] : tensor<50xf32> into tensor<?xf32>
    scf.yield %new : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.hoist_loop_invariant_subsets %op : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK: warning: hoisting assumes that this read is in bounds
// CHECK: error: {{.*}}changes the meaning of `@past_the_end`
func.func @past_the_end(%m: memref<3xi32>) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  affine.for %i = 0 to 2 {
    %old = vector.transfer_read %m[%c0], %one : memref<3xi32>, vector<4xi32>
    vector.print %old : vector<4xi32>
    %new = arith.addi %old, %old : vector<4xi32>
    vector.transfer_write %new, %m[%c0] : vector<4xi32>, memref<3xi32>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.hoist_redundant_vector_transfers %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// CHECK: warning: tiling by `num_threads` assumes that no thread starts past the end
// CHECK: error: {{.*}}changes the meaning of `@many_threads`
func.func @many_threads(%t: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.exp ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_forall %op num_threads [8]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
