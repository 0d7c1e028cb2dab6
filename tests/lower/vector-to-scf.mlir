// RUN: irlab-opt %s --convert-vector-to-scf | FileCheck %s
// RUN: irlab-opt %s --convert-vector-to-scf="full-unroll lower-tensors" | FileCheck %s --check-prefix=UNROLLED

// A row that is out of bounds keeps the padding. The mask is in the order of memory, so it is turned too.
// CHECK-LABEL: @turned(
// CHECK: %[[MASK:.*]] = vector.transpose %arg3, [1, 0]
// CHECK: %[[PADDED:.*]] = vector.broadcast %arg2 : f32 to vector<2x4xf32>
// CHECK: scf.for %[[I:.*]] = %c0 to %c2 step %c1 iter_args(%[[SO_FAR:.*]] = %[[PADDED]])
// CHECK: %[[COLUMN:.*]] = arith.addi %arg1, %[[I]]
// CHECK: arith.cmpi slt, %[[COLUMN]], %dim
// CHECK: vector.extract %[[MASK]][%[[I]]]
// CHECK: scf.for
// CHECK: memref.load %arg0[%{{.*}}, %[[COLUMN]]]
// CHECK: scf.yield %[[SO_FAR]]
func.func @turned(%m: memref<?x?xf32>, %i: index, %pad: f32, %mask: vector<4x2xi1>) -> vector<2x4xf32> {
  %v = vector.transfer_read %m[%i, %i], %pad, %mask {permutation_map = affine_map<(a, b) -> (b, a)>}
    : memref<?x?xf32>, vector<2x4xf32>
  return %v : vector<2x4xf32>
}

// CHECK-LABEL: @on_a_tensor(
// CHECK-NEXT: vector.transfer_write {{.*}} : vector<2x4xf32>
// UNROLLED-LABEL: @on_a_tensor(
// UNROLLED-NOT: scf.
// UNROLLED: %[[FIRST:.*]] = vector.transfer_write %{{.*}}, %arg0[%arg1, %arg1] {{.*}} : vector<4xf32>
// UNROLLED: vector.transfer_write %{{.*}}, %[[FIRST]][
func.func @on_a_tensor(%t: tensor<?x?xf32>, %i: index, %v: vector<2x4xf32>) -> tensor<?x?xf32> {
  %r = vector.transfer_write %v, %t[%i, %i] {in_bounds = [true, true]} : vector<2x4xf32>, tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// CHECK-LABEL: @print(
// CHECK: vector.print punctuation <open>
// CHECK-NEXT: vector.vscale
// CHECK: scf.for
// CHECK: vector.print punctuation <comma>
// CHECK: vector.print %{{.*}} : f32 punctuation <no_punctuation>
// CHECK: vector.print punctuation <close>
// CHECK-NEXT: vector.print
func.func @print(%v: vector<[4]xf32>) {
  vector.print %v : vector<[4]xf32>
  return
}
