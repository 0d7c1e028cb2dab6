// RUN: irlab-opt %s --split-input-file --verify-diagnostics=only-expected --allow-unregistered-dialect

func.func @dominance(%c: i1) -> i32 {
  cf.cond_br %c, ^a, ^b
^a:
  %x = arith.constant 1 : i32
  cf.br ^b
^b:
  // expected-error @below {{operand #0 does not dominate this use}}
  return %x : i32
}

func.func @shape(%x: f32) {
  // expected-error @below {{`arith.addi` operand #0 (`lhs`) must be signless-integer-like}}
  %0 = arith.addi %x, %x : f32
  // expected-error @below {{`arith.cmpf` requires attribute `predicate`}}
  %1 = "arith.cmpf"(%x, %x) : (f32, f32) -> i1
  // expected-error @below {{`operandSegmentSizes` adds up to 3, but must add up to 1}}
  %2 = "memref.alloc"(%x) <{operandSegmentSizes = array<i32: 1, 2>}> : (f32) -> memref<?xf32>
  return
}

func.func @flow(%c: i1, %x: f32, %m: memref<8xf32>) {
  // expected-error @below {{yielded value #0 is `f32`, but its results need `i1`}}
  %0 = scf.if %c -> i1 { scf.yield %x : f32 } else { scf.yield %c : i1 }
  // expected-error @below {{runs out-of-bounds: 8 >= 8}}
  %1 = memref.subview %m[4] [3] [2] : memref<8xf32> to memref<3xf32, strided<[2], offset: 4>>
  // expected-error @below {{block with no terminator}}
  %2 = arith.negf %x : f32
}

// -----

%outside = arith.constant 1 : i32
func.func @isolated() -> i32 {
  // expected-error @below {{using a value defined outside the region}}
  return %outside : i32
}

// -----

func.func private @twice()
// expected-error @below {{redefinition of symbol named `@twice`}}
func.func private @twice()

// -----

func.func @calls(%x: f32) {
  // expected-error @below {{`@absent` does not reference a valid function}}
  call @absent() : () -> ()
  // expected-error @below {{has 0 arguments, but the callee takes 1}}
  call @calls() : () -> ()
  return
}

// -----

// expected-error @below {{repeated DLTI key}}
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32, index = 16>} {}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">} {
  // expected-error @below {{does not combine with those around it}}
  module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "little">} {}
}

// -----

func.func @own_argument(%a: index) {
  // expected-error @below {{operand #1 does not dominate this use}}
  scf.for %i = %a to %i step %a {
  }
  return
}

// -----

func.func @own_result() {
  // expected-error @below {{operand #0 does not dominate this use}}
  scf.if %c {
    %c = arith.constant true
  }
  return
}
