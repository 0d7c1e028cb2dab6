// RUN: irlab-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics
// Each error names its cause.

// expected-error @+1 {{integer constant out of range for `i8`}}
#a = 256 : i8

// -----

// expected-error @+1 {{integer constant out of range for `si8`}}
#a = 128 : si8

// -----

// expected-error @+1 {{negative integer literal not valid}}
#a = -1 : ui8

// -----

// expected-error @+1 {{unexpected decimal integer literal for a floating point value}}
#a = 1 : f32

// -----

// expected-error @+1 {{floating point value not valid}}
#a = 1.0 : i32

// -----

// expected-error @+1 {{hexadecimal float constant out of range}}
#a = 0x10000 : f16

// -----

// expected-error @+1 {{duplicate key `b`}}
#a = {b, b}

// -----

// expected-error @+1 {{duplicate key `q`}}
#a = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, q}

// -----

// expected-error @+1 {{element type bitwidth must be a multiple of 8}}
#a = array<i7: 1>

// -----

// expected-error @+1 {{expected integer or float type}}
#a = array<index: 1>

// -----

// expected-error @+1 {{elements literal must be a shaped type}}
#a = dense<1> : i8

// -----

// expected-error @+1 {{elements literal type must have static shape}}
#a = dense<1> : tensor<?xi8>

// -----

// expected-error @+1 {{parsed zero elements}}
#a = dense<> : tensor<2xi8>

// -----

// expected-error @+1 {{inferred shape of elements literal (2) does not match}}
#a = dense<[1, 2]> : tensor<3xi8>

// -----

// expected-error @+1 {{ranks are not consistent}}
#a = dense<[1, [2]]> : tensor<2xi8>

// -----

// expected-error @+1 {{this list has 2 items, but those before it have 1}}
#a = dense<[[1], [2, 3]]> : tensor<2x2xi8>

// -----

// expected-error @+1 {{is a pair}}
#a = dense<[1, 2]> : tensor<2xcomplex<i8>>

// -----

// expected-error @+1 {{are not complex}}
#a = dense<(1, 2)> : tensor<2xi8>

// -----

// expected-error @+1 {{elements data size is invalid}}
#a = dense<"0x010101"> : tensor<2xi8>

// -----

// expected-error @+1 {{expected string containing hex digits}}
#a = dense<"0x1"> : tensor<2xi8>

// -----

// expected-error @+1 {{expected a string}}
#a = dense<1> : tensor<2x!t.s>

// -----

// expected-error @+1 {{sparse index #1 is not contained}}
#a = sparse<[[0], [2]], 1> : tensor<2xi8>

// -----

// expected-error @+1 {{expected sparse indices of 1 row with 1 coordinate each}}
#a = sparse<[[0, 0]], [1]> : tensor<2xi8>

// -----

// expected-error @+1 {{redefinition of identifier `i`}}
#a = affine_map<(i, i) -> ()>

// -----

// expected-error @+1 {{use of undeclared identifier `j`}}
#a = affine_map<(i) -> (j)>

// -----

// expected-error @+1 {{non-affine expression}}
#a = affine_map<(i) -> (i * i)>

// -----

// expected-error @+1 {{non-affine expression}}
#a = affine_map<(i) -> (2 mod i)>

// -----

// expected-error @+1 {{expected `>=`, `<=` or `==`}}
#a = affine_set<(i) : (i > 0)>

// -----

// expected-error @+1 {{too large for a line number}}
#a = loc("f":4294967296:1)

// -----

// expected-error @+1 {{undefined symbol alias id `#nowhere`}}
#a = loc(#nowhere)

// -----

// expected-error @+1 {{the alias `#a` is defined in terms of itself}}
#a = loc("n"(#a))
