// RUN: irlab-opt %s --mlir-to-llvmir --split-input-file --verify-diagnostics

// expected-error @below {{`func.func` is not in the `llvm` dialect: lower it with `--convert-func-to-llvm`}}
func.func @f(%x: f32, %z: complex<f32>) {
  // expected-error @below {{lower it with `--convert-arith-to-llvm`}}
  %a = arith.addf %x, %x : f32
  %b = arith.mulf %x, %x : f32
  // expected-error @below {{lower it with `--convert-complex-to-standard`}}
  %c = complex.exp %z : complex<f32>
  // expected-error @below {{no pass lowers it as it is}}
  %d = complex.bitcast %z : complex<f32> to i64
  return
}

// -----

// expected-error @below {{the constants have more than}}
llvm.mlir.global @ones(dense<1> : tensor<4000000000xi32>) : !llvm.array<4000000000 x i32>

// -----

// expected-error @below {{cannot stand outside a function}}
%0 = llvm.mlir.zero : i32

// -----

// No pass is named that would leave the op.
llvm.func @left(%x: f32, %narrow: i8) {
  // expected-error @below {{lower it with `--convert-math-to-libm`}}
  %a = math.erf %x : f32
  %y = builtin.unrealized_conversion_cast %narrow : i8 to f8E5M2
  // expected-error @below {{this `math.sqrt` has no form in LLVM IR, and no pass lowers it as it is}}
  %b = math.sqrt %y : f8E5M2
  llvm.return
}

// -----

llvm.func @dangling(%x: i64) {
  // expected-error @below {{lower it with `--reconcile-unrealized-casts`}}
  %y = builtin.unrealized_conversion_cast %x : i64 to index
  llvm.return
}

// -----

// expected-error @below {{cannot export the attribute `rocdl.waves_per_eu`}}
llvm.func @tuned() attributes {rocdl.waves_per_eu = 2 : i32}

// -----

// expected-error @below {{`nonnull` is for parameters}}
llvm.func @misplaced() attributes {passthrough = ["nonnull"]}

// -----

// expected-error @below {{has no entry for the type}}
module attributes {dlti.dl_spec = #dlti.dl_spec<bf16 = dense<64> : vector<2xi64>>} {}

// -----

// expected-error @below {{lower it with `--one-shot-bufferize='bufferize-function-boundaries allow-return-allocs-from-loops'`}}
func.func private @on_tensors(tensor<4xf32>)
