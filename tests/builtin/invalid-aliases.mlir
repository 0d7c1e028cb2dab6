// RUN: irlab-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-note @+1 {{first defined here}}
#a = 1
// expected-error @+1 {{redefinition of alias id `#a`}}
#a = 2

// -----

// expected-error @+1 {{undefined symbol alias id `!t`}}
"t.op"() : () -> !t
// expected-note @+1 {{only a location may use it sooner}}
!t = i32

// -----

// A definition in a comment or a string is none.
// expected-error @+1 {{undefined symbol alias id `#l`}}
"t.op"() : () -> () loc(#l) // #l = loc("a")
#s = "#l = loc(unknown)"

// -----

// expected-error @+1 {{expected location, but found `true`}}
"t.op"() : () -> () loc(#l)
#l = true

// -----

// A broken definition gives one error, however often it is used.
"t.op"() : () -> () loc(#l)
"t.op"() : () -> () loc(#l)
// expected-error @+1 {{expected a line number}}
#l = loc("f":x)

// -----

// expected-note @+1 {{first defined here}}
#a = distinct[0]<1>
// expected-error @+1 {{does not match previous definition}}
#b = distinct[0]<2>

// -----

// expected-error @+1 {{the alignment of a blob is a power of 2, not 3}}
{-# dialect_resources: { builtin: { key: "0x03000000" } } #-}
