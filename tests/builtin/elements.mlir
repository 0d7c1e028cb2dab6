// RUN: irlab-opt %s --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// RUN: irlab-opt %s --allow-unregistered-dialect --mlir-print-local-scope | irlab-opt --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// Dense and sparse elements.

// CHECK{LITERAL}: {a = dense<[[1, 2], [3, -1]]> : tensor<2x2xi8>}
"t.op"() {a = dense<[[1, 2], [3, 255]]> : tensor<2x2xi8>} : () -> ()

// CHECK: {a = dense<1.000000e+00> : vector<2x1xf32>}
"t.op"() {a = dense<[[1.0], [1.0]]> : vector<2x1xf32>} : () -> ()

// CHECK: {a = [dense<> : tensor<0xi8>, dense<> : tensor<2x0xf32>, dense<1> : tensor<0xi8>]}
"t.op"() {a = [dense<> : tensor<0xi8>, dense<[[], []]> : tensor<2x0xf32>, dense<1> : tensor<0xi8>]} : () -> ()

// CHECK: {a = dense<1> : tensor<4611686018427387904x4xi8>}
"t.op"() {a = dense<1> : tensor<4611686018427387904x4xi8>} : () -> ()

// CHECK: {a = dense<[true, false]> : memref<2xi1>}
"t.op"() {a = dense<[true, 0]> : memref<2xi1>} : () -> ()

// CHECK: {a = dense<[(1,-2), (3,4)]> : tensor<2xcomplex<i4>>}
"t.op"() {a = dense<[(1, -2), (3, 4)]> : tensor<2xcomplex<i4>>} : () -> ()

// CHECK: {a = dense<(0x7FC00000,1.000000e+00)> : tensor<3xcomplex<f32>>}
"t.op"() {a = dense<(0x7FC00000, 1.0)> : tensor<3xcomplex<f32>>} : () -> ()

// CHECK: {a = [dense<["a", "b"]> : tensor<2x!t.s>, dense<"a"> : tensor<2x!t.s>]}
"t.op"() {a = [dense<["a", "b"]> : tensor<2x!t.s>, dense<["a", "a"]> : tensor<2x!t.s>]} : () -> ()

// CHECK: {a = [dense<[true, false, true]> : tensor<3xi1>, dense<true> : tensor<30xi1>, dense<[-1, 1]> : tensor<2xi4>]}
"t.op"() {a = [dense<"0x05"> : tensor<3xi1>, dense<"0xFF"> : tensor<30xi1>, dense<"0xFF01"> : tensor<2xi4>]} : () -> ()

// CHECK: {a = dense<[1.000000e+00, 1.844670e+19]> : tensor<2xtf32>}
"t.op"() {a = dense<"0x00FC0100FC02"> : tensor<2xtf32>} : () -> ()

// CHECK: {a = dense<"0x0500000000000000000000FF0A"> : tensor<101xi1>}
"t.op"() {a = dense<"0x0500000000000000000000FF0A"> : tensor<101xi1>} : () -> ()

// CHECK: {a = sparse<> : tensor<2xi8>}
"t.op"() {a = sparse<> : tensor<2xi8>} : () -> ()

// CHECK{LITERAL}: {a = sparse<[[0, 1], [1, 1]], [1, 2]> : tensor<2x2xi8>}
"t.op"() {a = sparse<[[0, 1], [1, 1]], "0x0102"> : tensor<2x2xi8>} : () -> ()

// CHECK: {a = [sparse<[0, 1], 5.000000e+00> : tensor<2xf32>, sparse<1, "a"> : tensor<2x2x!t.s>]}
"t.op"() {a = [sparse<[0, 1], 5.0> : tensor<2xf32>, sparse<[[1, 1]], ["a"]> : tensor<2x2x!t.s>]} : () -> ()
