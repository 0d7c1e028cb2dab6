// RUN: irlab-opt %s --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// RUN: irlab-opt %s --allow-unregistered-dialect --mlir-print-local-scope | irlab-opt --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// Every builtin type, in its canonical form.

// CHECK: {a = tuple<i0, i7, si8, ui16777215, index, none, complex<f16>, tuple<>>}
"t.op"() {a = tuple<i0, i007, si8, ui16777215, index, none, complex<f16>, tuple<>>} : () -> ()

// CHECK: {a = tuple<f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E3M4, f8E4M3, f8E4M3FN, f8E5M2, f8E8M0FNU>}
"t.op"() {a = tuple<f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E3M4, f8E4M3, f8E4M3FN, f8E5M2, f8E8M0FNU>} : () -> ()

// CHECK: {a = tuple<f8E4M3FNUZ, f8E4M3B11FNUZ, f8E5M2FNUZ, bf16, tf32, f32, f64, f80, f128>}
"t.op"() {a = tuple<f8E4M3FNUZ, f8E4M3B11FNUZ, f8E5M2FNUZ, bf16, tf32, f32, f64, f80, f128>} : () -> ()

// CHECK: {a = (i1, () -> i8) -> (() -> ())}
"t.op"() {a = (i1, () -> (i8)) -> (() -> ())} : () -> ()

// CHECK: {a = tuple<vector<f32>, vector<[2]x3x[4]xindex>>}
"t.op"() {a = tuple<vector<f32>, vector<[2]x3 x [4]xindex>>} : () -> ()

// CHECK: {a = tuple<tensor<0xf32>, tensor<0x0x2x?xbf16>, tensor<*xvector<2xi1>>, tensor<i1, 1 : i64>>}
"t.op"() {a = tuple<tensor<0xf32>, tensor<0x0x2 x ? xbf16>, tensor<*xvector<2xi1>>, tensor<i1, 1>>} : () -> ()

// CHECK: {a = tuple<memref<2xf32>, memref<*xmemref<i1>>>}
"t.op"() {a = tuple<memref<2xf32, affine_map<(i) -> (i)>, 0>, memref<*xmemref<i1>, 0 : i32>>} : () -> ()

// CHECK: {a = tuple<memref<?xf32, strided<[?]>, 1>, memref<*xi8, "shared">, memref<i8, 2 : i8>>}
"t.op"() {a = tuple<memref<?xf32, strided<[?], offset: 0>, 1>, memref<*xi8, "shared">, memref<i8, 2 : i8>>} : () -> ()

// CHECK: {a = memref<2x2xf32, affine_map<(d0, d1) -> (d1, d0)>, {bank = 1 : i64}>}
"t.op"() {a = memref<2x2xf32, affine_map<(i, j) -> (j, i)>, {bank = 1}>} : () -> ()

// CHECK: {a = tuple<!t.a, !t.b, !t<"c">, !t.d<(x) -> [y], "}>">, !t<e-f>, !t<>>}
"t.op"() {a = tuple<!t.a, !t<b>, !t<"c">, !t.d<(x) -> [y], "}>">, !t.e-f, !t<>>} : () -> ()
