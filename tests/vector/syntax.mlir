// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s
// CHECK: #map = affine_map<(d0) -> (d0)>
// CHECK: #map1 = affine_map<(d0) -> ()>
// CHECK: #map2 = affine_map<(d0, d1) -> (d1, d0)>

#dot = {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
// CHECK-LABEL: @values(
// CHECK-NEXT: %0 = vector.extract %arg2[%arg3, 2] : f32 from vector<2x3xf32>
// CHECK-NEXT: %1 = vector.insert %arg1, %arg2 [1] : vector<3xf32> into vector<2x3xf32>
// CHECK-NEXT: %2 = vector.shuffle %arg1, %arg1 [5, -1] : vector<3xf32>, vector<3xf32>
// CHECK-NEXT: %3:2 = vector.to_elements %2 : vector<2xf32>
// CHECK-NEXT: %4 = vector.outerproduct %2, %arg1, %arg2 {kind = #vector.kind<add>} : vector<2xf32>, vector<3xf32>
// CHECK-NEXT: %5 = vector.contract {indexing_maps = [#map, #map, #map1], iterator_types = ["reduction"], kind = #vector.kind<add>} %arg1, %arg1, %arg0 : vector<3xf32>, vector<3xf32> into f32
// CHECK-NEXT: %dest, %accumulated_value = vector.scan <mul>, %arg2, %arg1 {inclusive = false, reduction_dim = 0 : i64} : vector<2x3xf32>, vector<3xf32>
// CHECK-NEXT: %vscale = vector.vscale
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %c3_vscale = arith.muli %c3, %vscale : index
// CHECK-NEXT: vector.print %arg0 : f32 punctuation <comma>
// CHECK-NEXT: vector.print str "done"
// CHECK-NEXT: return
func.func @values(%x: f32, %v: vector<3xf32>, %w: vector<2x3xf32>, %n: index) {
  %0 = vector.extract %w[%n, 2] : f32 from vector<2x3xf32>
  %1 = vector.insert %v, %w[1] : vector<3xf32> into vector<2x3xf32>
  %2 = vector.shuffle %v, %v [5, -1] : vector<3xf32>, vector<3xf32>
  %3:2 = vector.to_elements %2 : vector<2xf32>
  %4 = vector.outerproduct %2, %v, %w : vector<2xf32>, vector<3xf32>
  %5 = vector.contract #dot %v, %v, %x : vector<3xf32>, vector<3xf32> into f32
  %6:2 = vector.scan <mul>, %w, %v {reduction_dim = 0, inclusive = false} : vector<2x3xf32>, vector<3xf32>
  %7 = vector.vscale
  %c3 = arith.constant 3 : index
  %8 = arith.muli %c3, %7 : index
  vector.print %x : f32 punctuation <comma>
  vector.print str "done"
  return
}

// CHECK-LABEL: @memory(
// CHECK-NEXT: %0 = vector.transfer_read %arg0[%arg2, %arg2], %arg3, %arg4 {permutation_map = #map2} : memref<?x?xf32>, vector<2x3xf32>
// CHECK-NEXT: %1 = vector.mask %arg5 { vector.transfer_read %arg1[%arg2], %arg3 {in_bounds = [true]} : tensor<9xf32>, vector<3xf32> } : vector<3xi1> -> vector<3xf32>
// CHECK-NEXT: %2 = vector.transfer_write %1, %arg1[%arg2] : vector<3xf32>, tensor<9xf32>
// CHECK-NEXT: vector.compressstore %arg0[%arg2, %arg2], %arg5, %1 : memref<?x?xf32>, vector<3xi1>, vector<3xf32>
// CHECK-NEXT: return
func.func @memory(%m: memref<?x?xf32>, %t: tensor<9xf32>, %i: index, %x: f32, %k: vector<3x2xi1>, %row: vector<3xi1>) {
  %0 = vector.transfer_read %m[%i, %i], %x, %k {permutation_map = affine_map<(a, b) -> (b, a)>} : memref<?x?xf32>, vector<2x3xf32>
  %1 = vector.mask %row { vector.transfer_read %t[%i], %x {in_bounds = [true]} : tensor<9xf32>, vector<3xf32> } : vector<3xi1> -> vector<3xf32>
  %2 = vector.transfer_write %1, %t[%i] : vector<3xf32>, tensor<9xf32>
  vector.compressstore %m[%i, %i], %row, %1 : memref<?x?xf32>, vector<3xi1>, vector<3xf32>
  return
}
