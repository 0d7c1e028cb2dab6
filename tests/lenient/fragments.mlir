// RUN: irlab-opt %s --lenient --split-input-file --verify-diagnostics --canonicalize | FileCheck %s

// CHECK: module {
// CHECK-NEXT: %1 = arith.muli %0, %pair#1 : i32
// CHECK-NEXT: %2 = func.call @helper(%1) : (i32) -> i32
// CHECK-NEXT: func.return %2 : i32
// expected-warning @+2 {{`%0`}}
// expected-warning @+1 {{`%pair`}}
%product = arith.muli %0, %pair#1 : i32 loc(#loc7)
// expected-warning @+1 {{the symbol `@helper` is not defined}}
%result = call @helper(%product) : (i32) -> i32
return %result : i32

// -----

// CHECK-LABEL: func.func @elided
func.func @elided(%count: index, %flag: i1) -> f32 {
  // CHECK-NEXT: ...
  ...
  // CHECK-NEXT: %0 = ... : f32
  %first = ... : f32
  // CHECK-NEXT: %1 = arith.constant dense<[1.0, ...]> : tensor<9xf32>
  // expected-warning @+1 {{a part of this `arith.constant` is left out}}
  %table = arith.constant dense<[1.0, ...]> : tensor<9xf32>
  // CHECK-NEXT: %2 = scf.for %i = %arg0 to %cuont step %arg0 iter_args(%sum = %0) -> f32 {
  // CHECK-NEXT: ...
  // expected-warning @+2 {{a part of this `scf.for` is left out}}
  // expected-warning @+1 {{`%cuont`}}
  %total = scf.for %i = %count to %cuont step %count iter_args(%sum = %first) -> f32 {
    ...
  }
  // CHECK: memref.alloc() : memref<4xf32, #layout>
  // expected-warning @+1 {{undefined symbol alias id `#layout`, so this `memref.alloc` is kept as text}}
  %buffer = memref.alloc() : memref<4xf32, #layout>
  ...
}

// -----

// What one function lacks, the next does not define for it.
// CHECK-LABEL: kernel.func @one
// CHECK-NEXT: kernel.use %x
// expected-remark @+1 {{irlab has no `kernel` dialect: 4 ops kept as text}}
kernel.func @one() {
  // expected-warning @+1 {{`%x`}}
  kernel.use %x
}
kernel.func @two() {
  %x = kernel.make
  func.call @one() : () -> ()
}

// -----

// CHECK: memref.alloca
// expected-warning @+1 {{`%n`}}
%scratch = memref.alloca(%n) : memref<?xf32>
// CHECK: scf.yield
scf.yield %scratch : memref<?xf32>

// -----

// CHECK: func.func @sketch(...) -> tensor<4x...> { ... }
// expected-warning @+1 {{a part of this `func.func` is left out}}
func.func @sketch(...) -> tensor<4x...> { ... }
