// RUN: irlab-opt %s --allow-unregistered-dialect --mlir-print-local-scope --mlir-elide-elementsattrs-if-larger=2 | FileCheck %s
// RUN: irlab-opt %s --allow-unregistered-dialect --mlir-print-local-scope --mlir-elide-elementsattrs-if-larger=2 | irlab-opt --allow-unregistered-dialect --mlir-print-local-scope --mlir-elide-elementsattrs-if-larger=2 | FileCheck %s
// Elision spares splats, arrays and what is small.

// CHECK: {a = [dense_resource<__elided__> : tensor<3xi8>, dense<[1, 2]> : tensor<2xi8>, dense<1> : tensor<9xi8>]}
"t.op"() {a = [dense<[1, 2, 3]> : tensor<3xi8>, dense<[1, 2]> : tensor<2xi8>, dense<1> : tensor<9xi8>]} : () -> ()

// CHECK: {a = [dense_resource<__elided__> : tensor<5xi8>, sparse<0, 7> : tensor<5xi8>]}
"t.op"() {a = [sparse<[0, 1, 2], 7> : tensor<5xi8>, sparse<[0], [7]> : tensor<5xi8>]} : () -> ()

// CHECK: {a = [dense_resource<__elided__> : tensor<3x!t.s>, array<i8: 1, 2, 3>]}
"t.op"() {a = [dense<["a", "b", "c"]> : tensor<3x!t.s>, array<i8: 1, 2, 3>]} : () -> ()
