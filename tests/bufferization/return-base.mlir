// RUN: irlab-opt %s --buffer-deallocation-pipeline --convert-bufferization-to-memref --run 2>&1 | FileCheck %s

func.func @parts(%m: memref<?xi32>) -> (memref<i32>, index) {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<?xi32> -> memref<i32>, index, index, index
  return %base, %size : memref<i32>, index
}

// The copy of a base buffer has no element of an empty memref, and all of a longer one.
// CHECK-NOT: never freed
// CHECK: 0 : index
// CHECK-NEXT: 7 : i32
func.func @main() -> (index, i32) {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %three = arith.constant 3 : index
  %seven = arith.constant 7 : i32
  %empty = memref.alloc(%zero) : memref<?xi32>
  %nothing, %none = call @parts(%empty) : (memref<?xi32>) -> (memref<i32>, index)
  %long = memref.alloc(%three) : memref<?xi32>
  memref.store %seven, %long[%two] : memref<?xi32>
  %base, %size = call @parts(%long) : (memref<?xi32>) -> (memref<i32>, index)
  %again = memref.reinterpret_cast %base to offset: [0], sizes: [%size], strides: [1] : memref<i32> to memref<?xi32>
  %last = memref.load %again[%two] : memref<?xi32>
  return %none, %last : index, i32
}
