// RUN: irlab-opt %s --irdl-file=%S/constraints.irdl --allow-unregistered-dialect --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: !a.pair<i8, i8>, %arg3: !a.unit, %arg4: memref<2xf32, #b.tag<1 : i64>>
// CHECK: "a.groups"(%arg0, %arg0) {operandSegmentSizes = array<i32: 2, 0>}
// CHECK: "a.tagged"() {more, number = 1 : i64, tag = #b.tag<1 : i64>}
func.func @valid(%i: i32, %f: f32, %p: !a.pair<i8, i8>, %u: !a.unit<>, %m: memref<2xf32, #b.tag<1>>) {
  %0 = "a.same"(%f, %f) : (f32, f32) -> f32
  %1 = "a.first"(%p) : (!a.pair<i8, i8>) -> i8
  "a.groups"(%i, %i) {operandSegmentSizes = array<i32: 2, 0>} : (i32, i32) -> ()
  "a.tagged"() {tag = #b.tag<1>, number = 1, more} : () -> ()
  "a.scope"(%i) ({
  ^entry(%x: i32):
    "x.end"() : () -> ()
  }, {}) : (i32) -> ()
  return
}

// -----

func.func @f(%i: i32, %f: f32) {
  // expected-error @+1 {{operand `rhs` must be `i32`, but is `f32`}}
  %0 = "a.same"(%i, %f) : (i32, f32) -> i32
  return
}

// -----

func.func @f(%i: i8) {
  // expected-error @+1 {{operand `lhs` must be `i32` or `f32`, but is `i8`}}
  %0 = "a.same"(%i, %i) : (i8, i8) -> i8
  return
}

// -----

// expected-error @+1 {{the parameter `second` of `a.pair` must be `i8`, but is `i16`}}
func.func private @f(!a.pair<i8, i16>)

// -----

// expected-error @+1 {{must be a `#b.tag`}}
func.func private @f(!a.boxed<1>)

// -----

// expected-error @+1 {{invalid memref element type}}
func.func private @f(memref<!a.unit>)

// -----

// expected-error @+1 {{attribute `number` must be `1 : i64`}}
"a.tagged"() {tag = #b.tag<1>, number = 2} : () -> ()

// -----

// expected-error @+1 {{requires attribute `operandSegmentSizes`}}
"a.groups"() : () -> ()

// -----

func.func @f(%i: i32) {
  // expected-error @+1 {{argument #0 of region `body` must be `i32`}}
  "a.scope"(%i) ({
  ^entry(%x: f32):
    "x.end"() : () -> ()
  }, {}) : (i32) -> ()
  return
}
