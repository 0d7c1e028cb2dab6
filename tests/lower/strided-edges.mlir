// RUN: irlab-opt %s --expand-strided-metadata | FileCheck %s

// CHECK-LABEL: @out_of_bounds(
// CHECK: memref.reinterpret_cast %{{.*}} to offset: [%c-1], sizes: [2], strides: [%c-9223372036854775808]
func.func @out_of_bounds(%m: memref<8xf32>) -> memref<2xf32, strided<[?], offset: ?>> {
  %before = arith.constant -1 : index
  %least = arith.constant -9223372036854775808 : index
  %view = memref.subview %m[%before] [2] [%least] : memref<8xf32> to memref<2xf32, strided<[?], offset: ?>>
  return %view : memref<2xf32, strided<[?], offset: ?>>
}

!view = memref<?xf32, strided<[1], offset: ?>>

// CHECK-LABEL: @long_chain(
// CHECK: %[[BASE:[a-z_]*]], {{.*}} = memref.extract_strided_metadata %arg0
// CHECK-NOT: memref.{{subview|extract_strided_metadata}}
// CHECK: %[[VIEW:.*]] = memref.reinterpret_cast %[[BASE]]
// CHECK-NEXT: return %[[VIEW]]
func.func @long_chain(%0: !view, %n: index) -> !view {
  %1 = memref.subview %0[1] [%n] [1] : !view to !view
  %2 = memref.subview %1[1] [%n] [1] : !view to !view
  %3 = memref.subview %2[1] [%n] [1] : !view to !view
  %4 = memref.subview %3[1] [%n] [1] : !view to !view
  %5 = memref.subview %4[1] [%n] [1] : !view to !view
  %6 = memref.subview %5[1] [%n] [1] : !view to !view
  %7 = memref.subview %6[1] [%n] [1] : !view to !view
  %8 = memref.subview %7[1] [%n] [1] : !view to !view
  %9 = memref.subview %8[1] [%n] [1] : !view to !view
  %10 = memref.subview %9[1] [%n] [1] : !view to !view
  %11 = memref.subview %10[1] [%n] [1] : !view to !view
  %12 = memref.subview %11[1] [%n] [1] : !view to !view
  return %12 : !view
}
