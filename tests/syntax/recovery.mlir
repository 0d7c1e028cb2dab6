// RUN: irlab-opt %s --split-input-file --verify-diagnostics
// Each independent error is reported once, and none that follows from another.

func.func @ops(%a: i32, %wide: i64) -> i32 {
  // expected-error @below {{custom op `arith.adi` is unknown}}
  %0 = arith.adi %a, %a : i32
  %1 = arith.muli %0, %0 : i32
  // expected-error @below {{expected `,`, but found `%a`}}
  %2 = arith.subi %1 %a : i32
  // expected-error @below {{use of undeclared SSA value name `%typo`}}
  %3 = arith.addi %2, %typo : i32
  // expected-error @below {{reference to an undefined block `^nowhere`}}
  cf.br ^nowhere
}

// expected-error @below {{i3x}}
func.func @body_of_a_broken_header(%x: i3x) {
  %0 = arith.addi %x, %x : i32
  // expected-error @below {{expected one of `eq`}}
  %1 = arith.cmpi less, %0, %0 : i32
  return
}

// -----

// expected-note @below {{`%x` is defined here}}
func.func @types(%x: i64) {
  // expected-error @below {{it is `i64`, not `i32`}}
  %0 = arith.addi %x, %x : i32
  // expected-note @below {{previously defined here}}
  %1 = arith.constant 1 : i32
  // expected-error @below {{redefinition of SSA value `%1`}}
  %1 = arith.constant 2 : i32
  // expected-error @below {{defines 1 result but was provided 2 to bind}}
  %2:2 = arith.constant 2 : i32
  return
}

// -----

// expected-warning @below {{`func.func` has no property `inline`}}
"func.func"() <{function_type = () -> (), sym_name = "f", sym_visibility = "private", inline}> ({}) : () -> ()
