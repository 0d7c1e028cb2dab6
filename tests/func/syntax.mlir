// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s

// CHECK: func.func private @declared(i32 {demo.a}, f32) -> (i32 {demo.b = 1 : i8}) attributes {no_inline}
func.func private @declared(i32 {demo.a}, f32) -> (i32 {demo.b = 1 : i8}) attributes {no_inline}

// CHECK: func.func @"calls itself"(%arg0: i32) -> (() -> ()) {
// CHECK-NEXT: %f = constant @"calls itself" : (i32) -> (() -> ())
// CHECK-NEXT: %0 = call_indirect %f(%arg0) : (i32) -> (() -> ())
// CHECK-NEXT: %1 = call @"calls itself"(%arg0) : (i32) -> (() -> ())
// CHECK-NEXT: %2 = builtin.unrealized_conversion_cast %0, %1 : () -> (), () -> () to i8
// CHECK-NEXT: return %1 : () -> ()
func.func @"calls itself"(%x: i32) -> (() -> ()) {
  %f = constant @"calls itself" : (i32) -> (() -> ())
  %0 = call_indirect %f(%x) : (i32) -> (() -> ())
  %1 = call @"calls itself"(%x) : (i32) -> (() -> ())
  %2 = builtin.unrealized_conversion_cast %0, %1 : () -> (), () -> () to i8
  return %1 : () -> ()
}
