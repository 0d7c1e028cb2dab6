// RUN: irlab-opt %s --drop-equivalent-buffer-results | FileCheck %s
// RUN: irlab-opt %s --buffer-results-to-out-params="hoist-static-allocs add-result-attr" | FileCheck %s --check-prefix=OUT

// CHECK: @pair(%arg0: memref<2xi8>) -> memref<3xi8>
// OUT: @pair(%arg0: memref<2xi8>, %arg1: memref<2xi8> {bufferize.result}, %arg2: memref<3xi8> {bufferize.result}) {
// OUT-NEXT: memref.copy %arg0, %arg1
// OUT-NEXT: return
func.func private @pair(%m: memref<2xi8>) -> (memref<2xi8>, memref<3xi8>) {
  %new = memref.alloc() : memref<3xi8>
  return %m, %new : memref<2xi8>, memref<3xi8>
}

// CHECK: @caller(%arg0: memref<2xi8>) -> memref<2xi8>
// CHECK: return %arg0
// OUT: call @pair(%arg0, %alloc, %alloc_0)
// OUT: return %alloc :
func.func @caller(%m: memref<2xi8>) -> memref<2xi8> {
  %same, %new = call @pair(%m) : (memref<2xi8>) -> (memref<2xi8>, memref<3xi8>)
  %f = constant @taken : (memref<2xi8>) -> memref<2xi8>
  return %same : memref<2xi8>
}

// CHECK: @taken(%arg0: memref<2xi8>) -> memref<2xi8>
// OUT: @taken(%arg0: memref<2xi8>) -> memref<2xi8>
func.func private @taken(%m: memref<2xi8>) -> memref<2xi8> {
  return %m : memref<2xi8>
}
