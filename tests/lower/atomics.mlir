// RUN: irlab-opt %s --convert-to-llvm --reconcile-unrealized-casts | FileCheck %s --implicit-check-not=memref. --implicit-check-not=unrealized

// A float is exchanged by its bits.
// CHECK-LABEL: @region
// CHECK: ^bb1(%[[BITS:.*]]: i32):
// CHECK-NEXT: %[[OLD:.*]] = llvm.bitcast %[[BITS]] : i32 to f32
// CHECK-NEXT: %[[NEW:.*]] = llvm.fdiv %[[OLD]]
// CHECK-NEXT: %[[NEW_BITS:.*]] = llvm.bitcast %[[NEW]] : f32 to i32
// CHECK-NEXT: llvm.cmpxchg %{{.*}}, %[[BITS]], %[[NEW_BITS]]
func.func @region(%cell: memref<f32>, %k: f32) -> f32 {
  %old = memref.generic_atomic_rmw %cell[] : memref<f32> {
  ^bb0(%x: f32):
    %y = arith.divf %x, %k : f32
    memref.atomic_yield %y : f32
  }
  return %old : f32
}

// CHECK-LABEL: @products
// CHECK: llvm.fmul
// CHECK: llvm.cmpxchg {{.*}} i64
// CHECK: llvm.mul
// CHECK: llvm.cmpxchg {{.*}} i16
func.func @products(%floats: memref<f64>, %k: f64, %ints: memref<i16>, %n: i16) {
  %a = memref.atomic_rmw mulf %k, %floats[] : (f64, memref<f64>) -> f64
  %b = memref.atomic_rmw muli %n, %ints[] : (i16, memref<i16>) -> i16
  return
}

// LLVM holds this float in an integer.
// CHECK-LABEL: @narrow
// CHECK: llvm.select
// CHECK: llvm.cmpxchg {{.*}} i8
func.func @narrow(%cell: memref<f8E5M2>, %k: f8E5M2, %c: i1) {
  %old = memref.generic_atomic_rmw %cell[] : memref<f8E5M2> {
  ^bb0(%x: f8E5M2):
    %y = arith.select %c, %x, %k : f8E5M2
    memref.atomic_yield %y : f8E5M2
  }
  return
}
