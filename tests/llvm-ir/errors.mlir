// RUN: irlab-opt %s --mlir-to-llvmir --split-input-file --verify-diagnostics

// expected-error @below {{`func.func` is not in the `llvm` dialect: lower it with `--convert-func-to-llvm`}}
func.func @f(%x: f32, %z: complex<f32>) {
  // expected-error @below {{lower it with `--convert-arith-to-llvm`}}
  %a = arith.addf %x, %x : f32
  %b = arith.mulf %x, %x : f32
  // expected-error @below {{no pass of irlab lowers it}}
  %c = complex.re %z : complex<f32>
  return
}

// -----

// expected-error @below {{the constants have more than}}
llvm.mlir.global @ones(dense<1> : tensor<4000000000xi32>) : !llvm.array<4000000000 x i32>

// -----

// expected-error @below {{cannot stand outside a function}}
%0 = llvm.mlir.zero : i32
