// RUN: irlab-opt %s --convert-vector-to-scf | FileCheck %s
// RUN: irlab-opt %s --convert-vector-to-scf="full-unroll lower-tensors" | FileCheck %s --check-prefix=UNROLLED

// The rows are read in the order of memory, and then turned. A row that is out of bounds gets the padding.
// CHECK-LABEL: @turned(
// CHECK: %[[ROWS:.*]] = memref.alloca() : memref<vector<4x2xf32>>
// CHECK: scf.for %[[I:.*]] = %c0 to %c4 step %c1
// CHECK: scf.if
// CHECK: vector.transfer_read {{.*}} vector<2xf32>
// CHECK: else
// CHECK-NEXT: vector.broadcast %arg2 : f32 to vector<2xf32>
// CHECK: %[[ALL:.*]] = memref.load %[[ROWS]][]
// CHECK-NEXT: vector.transpose %[[ALL]], [1, 0]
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
// CHECK: vector.vscale
// CHECK: vector.print punctuation <open>
// CHECK-NEXT: scf.for
// CHECK: vector.print %{{.*}} : f32 punctuation <no_punctuation>
// CHECK: vector.print punctuation <comma>
// CHECK: vector.print punctuation <close>
// CHECK-NEXT: vector.print
func.func @print(%v: vector<[4]xf32>) {
  vector.print %v : vector<[4]xf32>
  return
}
