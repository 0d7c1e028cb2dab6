// RUN: irlab-opt %s --allow-unregistered-dialect | FileCheck %s --check-prefix=CHECK
// Blobs are kept if they are used, in the order of use. External resources are always kept.

"t.op"() {a = dense_resource<second> : tensor<2xi8>, b = dense_resource<"the first"> : tensor<2xi8>} : () -> ()
"t.op"() {a = dense_resource<missing> : tensor<?xi8>, b = dense_resource<second> : tensor<1xi16>} : () -> ()

{-#
  external_resources: { tool: { on: true, text: "a\nb", blob: "0x08000000ab" }, empty: {} },
  dialect_resources: { builtin: { "the first": "0x01000000aabb", second: "0x040000000102", unused: "0x0100000001" } }
#-}

// CHECK: module {
// CHECK-NEXT: "t.op"() {a = dense_resource<second> : tensor<2xi8>, b = dense_resource<"the first"> : tensor<2xi8>} : () -> ()
// CHECK-NEXT: "t.op"() {a = dense_resource<missing> : tensor<?xi8>, b = dense_resource<second> : tensor<1xi16>} : () -> ()
// CHECK-NEXT: }
// CHECK: {-#
// CHECK-NEXT: dialect_resources: {
// CHECK-NEXT: builtin: {
// CHECK-NEXT: second: "0x040000000102",
// CHECK-NEXT: "the first": "0x01000000AABB"
// CHECK-NEXT: }
// CHECK-NEXT: },
// CHECK-NEXT: external_resources: {
// CHECK-NEXT: tool: {
// CHECK-NEXT: on: true,
// CHECK-NEXT: text: "a\0Ab",
// CHECK-NEXT: blob: "0x08000000AB"
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: #-}
