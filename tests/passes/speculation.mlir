// RUN: irlab-opt %s --loop-invariant-code-motion | FileCheck %s

// None of these is defined for all operands, and the loop may not run.
// CHECK-LABEL: @may_not_run
// CHECK-NEXT: arith.constant
// CHECK-NEXT: arith.constant
// CHECK-NEXT: scf.for
func.func @may_not_run(%n: index, %i: index, %x: f32, %t: tensor<?xf32>, %u: tensor<?xf32>, %m: memref<?xf32>, %any: memref<*xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %k = %c0 to %n step %c1 {
    %0 = affine.min affine_map<()[a, b] -> (a mod b, 4)>()[%i, %n]
    %1:2 = affine.delinearize_index %i into (%n) : index, index
    %2 = tensor.extract %t[%i] : tensor<?xf32>
    %3 = tensor.insert %x into %t[%i] : tensor<?xf32>
    %4 = tensor.insert_slice %u into %t[%i] [%n] [1] : tensor<?xf32> into tensor<?xf32>
    %5 = tensor.cast %t : tensor<?xf32> to tensor<4xf32>
    %6 = tensor.splat %x[%i] : tensor<?xf32>
    %7 = linalg.exp ins(%t : tensor<?xf32>) outs(%u : tensor<?xf32>) -> tensor<?xf32>
    %8 = vector.transfer_read %t[%i], %x {in_bounds = [true]} : tensor<?xf32>, vector<4xf32>
    %9 = memref.assume_alignment %m, 64 : memref<?xf32>
    %10 = memref.cast %any : memref<*xf32> to memref<?xf32>
    %11 = bufferization.materialize_in_destination %t in %u : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  }
  return
}

// CHECK-LABEL: @known_good
// CHECK: affine.apply
// CHECK-NEXT: tensor.extract
// CHECK-NEXT: tensor.cast
// CHECK-NEXT: scf.for
func.func @known_good(%n: index, %t: tensor<4xf32>) {
  %c1 = arith.constant 1 : index
  scf.for %k = %c1 to %n step %c1 {
    %0 = affine.apply affine_map<()[a] -> (a floordiv 4)>()[%n]
    %1 = tensor.extract %t[%c1] : tensor<4xf32>
    %2 = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  }
  return
}

// The loop runs, so the first access would too. The second is guarded.
// CHECK-LABEL: @sure_to_run
// CHECK: tensor.extract %arg0[%arg1]
// CHECK-NEXT: scf.for
// CHECK-NEXT: cf.assert
// CHECK-NEXT: tensor.extract %arg0[%arg2]
func.func @sure_to_run(%t: tensor<?xf32>, %i: index, %j: index, %fits: i1) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %k = %c1 to %c8 step %c1 {
    %0 = tensor.extract %t[%i] : tensor<?xf32>
    cf.assert %fits, "out of bounds"
    %1 = tensor.extract %t[%j] : tensor<?xf32>
  }
  return
}

// A pad has the effects of its region.
// CHECK-LABEL: @pad_reads
// CHECK: scf.for
// CHECK-NEXT: tensor.pad
func.func @pad_reads(%t: tensor<4xf32>, %m: memref<f32>, %n: index) {
  %c1 = arith.constant 1 : index
  scf.for %k = %c1 to %n step %c1 {
    %0 = tensor.pad %t low[1] high[0] {
    ^bb0(%i: index):
      %x = memref.load %m[] : memref<f32>
      tensor.yield %x : f32
    } : tensor<4xf32> to tensor<5xf32>
  }
  return
}
