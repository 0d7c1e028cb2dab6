// RUN: irlab-opt %s --expand-realloc --memref-expand | FileCheck %s

// CHECK-LABEL: @grow
// CHECK: arith.cmpi ult, %dim, %arg1
// CHECK: memref.alloc(%arg1)
// CHECK: memref.copy
// CHECK-NEXT: memref.dealloc %arg0
// CHECK: else
// CHECK-NEXT: memref.reinterpret_cast
func.func @grow(%m: memref<?xi16>, %n: index) -> memref<?xi16> {
  %new = memref.realloc %m(%n) : memref<?xi16> to memref<?xi16>
  return %new : memref<?xi16>
}

// CHECK-LABEL: @fold_up
// CHECK: memref.reinterpret_cast %arg0 to offset: [0], sizes: [%{{.*}}, 6], strides: [6, 1]
func.func @fold_up(%m: memref<?xi16>, %shape: memref<2xindex>) -> memref<?x6xi16> {
  %new = memref.reshape %m(%shape) : (memref<?xi16>, memref<2xindex>) -> memref<?x6xi16>
  return %new : memref<?x6xi16>
}
