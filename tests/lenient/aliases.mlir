// RUN: irlab-opt %s --lenient | FileCheck %s
// RUN: irlab-opt %s --lenient --mlir-print-debuginfo | FileCheck %s --check-prefix=LOC

// What foreign text names is kept, with what that names in turn. Made-up names stay clear of it.
// CHECK-NOT: unused
// CHECK: #map = affine_map<(i) -> (i + 1)>
// CHECK-NEXT: #bank = #tile.bank<3>
// CHECK-NEXT: #layout = #tile.layout<{in = #bank}>
// CHECK-NEXT: #map1 = affine_map<(d0) -> (d0 * 2)>
#unused = #tile.bank<0>
#map = affine_map<(i) -> (i + 1)>
#bank = #tile.bank<3>
#layout = #tile.layout<{in = #bank}>

// LOC: tile.func @kernel(%p: !tile.ptr loc("k.py":1:1)) {
tile.func @kernel(%p: !tile.ptr loc(#here)) {
  // CHECK: tile.load %p[#map] : tensor<4xf32, #layout>{{$}}
  // LOC: tile.load %p[#map] : tensor<4xf32, #layout> loc(#loc{{[0-9]*}})
  %0 = tile.load %p[#map] : tensor<4xf32, #layout> loc(#here)
  // CHECK: arith.addf %0, %0 {order = #map1} : tensor<4xf32, #layout>
  %1 = arith.addf %0, %0 {order = affine_map<(i) -> (i * 2)>} : tensor<4xf32, #layout>
  tile.weights dense_resource<w> : tensor<1xi8>
}
#here = loc("k.py":1:1)

// CHECK: w: "0x0100000007"
{-# dialect_resources: { builtin: { w: "0x0100000007" } } #-}
