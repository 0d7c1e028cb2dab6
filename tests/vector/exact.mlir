// RUN: irlab-opt %s --canonicalize | FileCheck %s

#dot = {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}

// A sum moves into a contraction only if its order and the sign of a zero may change.
// CHECK-LABEL: @sums
// CHECK: arith.addf %{{.*}}, %arg1 : f32
// CHECK: arith.addf %{{.*}}, %arg1 fastmath<reassoc> : f32
// CHECK: vector.contract {{.*}} %arg0, %arg0, %arg1 :
// CHECK-NOT: arith.addf
func.func @sums(%v: vector<2xf32>, %c: f32) -> (f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %dot = vector.contract #dot %v, %v, %zero : vector<2xf32>, vector<2xf32> into f32
  %exact = arith.addf %dot, %c : f32
  %signed = arith.addf %dot, %c fastmath<reassoc> : f32
  %free = arith.addf %dot, %c fastmath<reassoc,nsz> : f32
  return %exact, %signed, %free : f32, f32, f32
}

// The smallest bound, less 2, would wrap around and set every lane.
// CHECK-LABEL: @sliced_mask
// CHECK: %[[BOUND:.*]] = arith.maxsi %arg0, %c0
// CHECK-NEXT: %[[REST:.*]] = arith.subi %[[BOUND]], %c2
// CHECK-NEXT: vector.create_mask %[[REST]] : vector<2xi1>
func.func @sliced_mask(%n: index) -> vector<2xi1> {
  %mask = vector.create_mask %n : vector<4xi1>
  %part = vector.extract_strided_slice %mask {offsets = [2], sizes = [2], strides = [1]} : vector<4xi1> to vector<2xi1>
  return %part : vector<2xi1>
}
