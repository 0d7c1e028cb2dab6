// RUN: irlab-opt %s --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// RUN: irlab-opt %s --allow-unregistered-dialect --mlir-print-local-scope | irlab-opt --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// Affine maps and sets simplify as they are read.

// CHECK: {a = affine_map<(d0, d1)[s0] -> (d0 + d1 + 2, d0 * s0, d0 * -2, d0, d0 - (d1 + s0), 16)>}
"t.op"() {a = affine_map<(i, j)[n] -> (2 + j + i, n * i, -i * 2, - -i, i - (j + n), 0x10)>} : () -> ()

// CHECK: {a = affine_map<(d0, d1)[s0] -> (d0 * 2 + d1 floordiv 3, d0 * 3, d1 mod 3, -4)>}
"t.op"() {a = affine_map<(i, j)[n] -> ((i * 6 + j) floordiv 3, (i * 6) ceildiv 2, (i * 6 + j) mod 3, -7 floordiv 2)>} : () -> ()

// CHECK: {a = affine_map<(d0)[s0] -> (d0 mod s0, d0 floordiv 0, d0 mod -2)>}
"t.op"() {a = affine_map<(i)[n] -> (i - (i floordiv n) * n, i floordiv 0, i mod -2)>} : () -> ()

// CHECK: {a = affine_map<(d0, d1)[s0] -> (d0 mod s0 + d1)>}
"t.op"() {a = affine_map<(mod, i32)[floordiv] -> (mod mod floordiv + i32)>} : () -> ()

// CHECK: {a = affine_map<() -> ()>}
"t.op"() {a = affine_map<()[] -> ()>} : () -> ()

// CHECK: {a = affine_map<(d0) -> (d0 + -9223372036854775808)>}
"t.op"() {a = affine_map<(i) -> (i - 9223372036854775807 - 1)>} : () -> ()

// CHECK: {a = affine_set<(d0)[s0] : (-d0 + 5 >= 0, d0 - s0 == 0, -d0 + 2 >= 0)>}
"t.op"() {a = affine_set<(i)[n] : (i <= 5, i == n, 2 >= i)>} : () -> ()

// CHECK: {a = affine_set<() : (0 == 0)>}
"t.op"() {a = affine_set<() : ()>} : () -> ()
