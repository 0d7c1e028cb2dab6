// RUN: irlab-opt %s --split-input-file --verify-diagnostics
// Each error names its cause.

// expected-error @+1 {{invalid array element type}}
!t = !llvm.array<2 x token>

// -----

// expected-error @+1 {{invalid function argument type}}
!t = !llvm.func<void (void)>

// -----

// expected-error @+1 {{only identified structs can be opaque}}
!t = !llvm.struct<opaque>

// -----

// expected-error @+1 {{only allowed in a recursive struct}}
!t = !llvm.struct<(struct<"a">)>

// -----

// expected-error @+1 {{already used for an enclosing struct}}
!t = !llvm.struct<"a", (struct<"a", (i8)>)>

// -----

!t = !llvm.struct<"a", opaque>
// expected-error @+1 {{already used with a different body}}
!u = !llvm.struct<"a", (i8)>

// -----

// expected-error @+1 {{expected an address space}}
!t = !llvm.ptr<i8>

// -----

// expected-error @+1 {{has no parameter `nme`}}
#a = #llvm.di_basic_type<nme = "int">

// -----

// expected-error @+1 {{duplicate parameter `line`}}
#a = #llvm.di_module<line = 1, line = 2>

// -----

// expected-error @+1 {{missing the required parameter `exportSymbols`}}
#a = #llvm.di_namespace<name = "n">

// -----

// expected-error @+1 {{`scope` must be a debug-info scope}}
#a = #llvm.di_label<scope = #llvm.di_null_type>

// -----

// expected-error @+1 {{has no flag `Shiny`}}
#a = #llvm.di_composite_type<flags = "Public|Shiny">

// -----

// expected-error @+1 {{not an unsigned integer of 32 bits}}
#a = #llvm.blocktag<id = 4294967296>

// -----

// expected-error @+1 {{`id` must be a string or a `distinct}}
#a = #llvm.alias_scope<id = 1, domain = <id = 2>>

// -----

// expected-error @+1 {{must start with `+` or `-`}}
#a = #llvm.target_features<["sse"]>

// -----

// expected-error @+1 {{is no specification}}
module attributes {llvm.data_layout = "e-q8"} {}

// -----

// expected-error @+1 {{attached to the non-integer type}}
func.func private @f(f32 {llvm.signext})

// -----

// expected-error @+1 {{not a valid result attribute}}
llvm.func @f() -> (!llvm.ptr {llvm.returned})

// -----

// expected-error @+1 {{must have `external` or `extern_weak` linkage}}
llvm.func internal @f()

// -----

// expected-error @+1 {{cannot be variadic}}
func.func private @f(i32, ...)

// -----

// expected-error @+1 {{not a power of 2}}
llvm.mlir.global @g() {alignment = 3} : i8

// -----

// expected-error @+1 {{expected zero value for `common` linkage}}
llvm.mlir.global common @g(dense<[0, 1]> : tensor<2xi8>) : !llvm.array<2 x i8>

// -----

// expected-error @+1 {{cannot be used in a global}}
llvm.mlir.global @g() : !llvm.target<"other">

// -----

llvm.func @r() -> !llvm.ptr
// expected-error @+1 {{resolver must be a definition}}
llvm.mlir.ifunc external @f : !llvm.func<void ()>, !llvm.ptr @r

// -----

// expected-error @+1 {{cannot have `common` linkage}}
llvm.mlir.ifunc common @f : !llvm.func<void ()>, !llvm.ptr @r

// -----

llvm.func extern_weak @w()
// expected-error @+1 {{cannot reference a function with `extern_weak` linkage}}
%0 = llvm.dso_local_equivalent @w : !llvm.ptr

// -----

llvm.func @v(...)
// expected-error @+1 {{needs `vararg(type)`}}
llvm.call @v() : () -> ()

// -----

// expected-note @+1 {{the callee is declared here}}
llvm.func @v(i8)
// expected-error @+1 {{the callee takes}}
llvm.call @v() : () -> ()

// -----

llvm.func @f() {
  // expected-error @+1 {{must appear at the module level}}
  llvm.linker_options []
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expects an existing block label}}
  %0 = llvm.blockaddress <function = @f, tag = <id = 0>> : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f() {
  llvm.blocktag <id = 0>
  // expected-error @+1 {{duplicate block tag}}
  llvm.blocktag <id = 0>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected that type or an integer of its width}}
  %0 = llvm.mlir.constant(1.0 : f32) : f64
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected an integer element type}}
  %0 = llvm.mlir.constant(dense<1> : vector<2xi32>) : vector<2xf32>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{must start with `llvm.`}}
  llvm.call_intrinsic "trap"() : () -> ()
  llvm.return
}

// -----

llvm.func @f(%x: i64) {
  // expected-error @+1 {{expects a pointer as callee}}
  llvm.call %x() : i64, () -> ()
  llvm.return
}

// -----

llvm.func @f(%x: i64) {
  // expected-error @+1 {{must give a wider integer}}
  %0 = llvm.sext %x : i64 to i64
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{cannot have the ordering `release`}}
  %0 = llvm.load %p atomic release {alignment = 4} : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{must be an LLVM type with a size}}
  %0 = llvm.load %p : !llvm.ptr -> !llvm.struct<"a", opaque>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %x: i32) {
  // expected-error @+1 {{must be at least `monotonic`}}
  %0 = llvm.atomicrmw add %p, %x unordered : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %x: f32) {
  // expected-error @+1 {{8, 16, 32 or 64 bits}}
  %0 = llvm.atomicrmw max %p, %x seq_cst : !llvm.ptr, f32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @+1 {{indexing a struct to be constant}}
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{position out of bounds}}
  %0 = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8)>
  llvm.return
}

// -----

llvm.func @f(%a: !llvm.array<2 x i8>) {
  // expected-error @+1 {{position out of bounds}}
  %0 = llvm.extractvalue %a[-1] : !llvm.array<2 x i8>
  llvm.return
}

// -----

llvm.func @f(%v: vector<8xi8>) {
  // expected-error @+1 {{scalable part of a fixed-length vector}}
  %0 = llvm.intr.vector.extract %v[0] : vector<[2]xi8> from vector<8xi8>
  llvm.return
}

// -----

llvm.func @f(%x: f32) {
  // expected-error @+1 {{must give a struct of two}}
  %0 = llvm.intr.sincos(%x) : (f32) -> !llvm.struct<(f32, f64)>
  llvm.return
}

// -----

llvm.func @f(%c: i1) {
  // expected-error @+1 {{has 2 successors, but 3 branch weights}}
  llvm.cond_br %c weights([1, 2, 3]), ^a, ^a
^a:
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{starts with `llvm.landingpad`}}
  llvm.invoke @f() to ^a unwind ^a : () -> ()
^a:
  llvm.return
}
