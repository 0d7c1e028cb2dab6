// RUN: irlab-opt %s --lower-vector-mask | FileCheck %s --check-prefix=MASK
// RUN: irlab-opt %s --lower-vector-multi-reduction | FileCheck %s --check-prefix=ROWS
// RUN: irlab-opt %s --lower-vector-multi-reduction=lowering-strategy=inner-reduction | FileCheck %s --check-prefix=LANES

// MASK-LABEL: @masked(
// MASK-NEXT: vector.transfer_read %arg0[%arg1], %arg2, %arg3
func.func @masked(%m: memref<?xf32>, %i: index, %pad: f32, %mask: vector<4xi1>) -> vector<4xf32> {
  %v = vector.mask %mask { vector.transfer_read %m[%i], %pad : memref<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return %v : vector<4xf32>
}

// ROWS-LABEL: @sums(
// ROWS-COUNT-3: arith.addi {{.*}} : vector<2xi32>
// LANES-LABEL: @sums(
// LANES-COUNT-2: vector.reduction <add>
func.func @sums(%v: vector<2x3xi32>, %start: vector<2xi32>) -> vector<2xi32> {
  %r = vector.multi_reduction <add>, %v, %start [1] : vector<2x3xi32> to vector<2xi32>
  return %r : vector<2xi32>
}
