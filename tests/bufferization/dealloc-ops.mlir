// RUN: irlab-opt %s --buffer-deallocation-simplification | FileCheck %s
// RUN: irlab-opt %s --bufferization-lower-deallocations | FileCheck %s --check-prefix=LOWER

// A new buffer is never an argument, so only the two arguments have to be compared.
// CHECK-LABEL: @apart
// CHECK: bufferization.dealloc (%alloc : memref<4xi8>) if (%arg2){{$}}
// CHECK-NEXT: bufferization.dealloc (%arg0 : memref<4xi8>) if (%arg2) retain (%arg1 :
// LOWER-LABEL: @apart
// LOWER: call @dealloc_helper
// LOWER: func.func private @dealloc_helper
func.func @apart(%a: memref<4xi8>, %b: memref<4xi8>, %c: i1) -> i1 {
  %new = memref.alloc() : memref<4xi8>
  memref.copy %a, %new : memref<4xi8> to memref<4xi8>
  %spared = bufferization.dealloc (%new, %a : memref<4xi8>, memref<4xi8>) if (%c, %c) retain (%b : memref<4xi8>)
  return %spared : i1
}

// CHECK-LABEL: @retained
// CHECK-NEXT: return %arg1
func.func @retained(%a: memref<4xi8>, %c: i1) -> i1 {
  %spared = bufferization.dealloc (%a : memref<4xi8>) if (%c) retain (%a : memref<4xi8>)
  return %spared : i1
}
