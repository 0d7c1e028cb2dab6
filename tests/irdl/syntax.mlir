// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s

// CHECK: irdl.dialect @d attributes {a} {
// CHECK-NEXT: irdl.type @t
// CHECK-NEXT: irdl.attribute @a {
// CHECK-NEXT: %0 = irdl.any {x}
// CHECK-NEXT: irdl.parameters(a: %0)
// CHECK-NEXT: }
// CHECK-NEXT: irdl.operation @o {
// CHECK-NEXT: %0 = irdl.is i32
// CHECK-NEXT: %1 = irdl.base @d::@t
// CHECK-NEXT: %2 = irdl.base "!builtin.integer"  {x}
// CHECK-NEXT: %3 = irdl.any_of(%0, %1)
// CHECK-NEXT: %4 = irdl.parametric @d::@a<%0>
// CHECK-NEXT: %5 = irdl.c_pred "x"
// CHECK-NEXT: %6 = irdl.region
// CHECK-NEXT: %7 = irdl.region() with size 2
// CHECK-NEXT: %8 = irdl.region with size 2
// CHECK-NEXT: irdl.operands(a: %0, b: optional %1, c: variadic %1, d: %0)
// CHECK-NEXT: irdl.results()
// CHECK-NEXT: irdl.attributes {"a" = %0, "b" = %1}
// CHECK-NEXT: irdl.regions(r: %6)
// CHECK-NEXT: }
// CHECK-NEXT: irdl.operation @p {
// CHECK-NEXT: irdl.attributes
// CHECK-NEXT: }
// CHECK-NEXT: }

irdl.dialect @d attributes {a} {
  irdl.type @t
  irdl.attribute @a {
    %0 = irdl.any {x}
    irdl.parameters(a: %0)
  }
  irdl.operation @o {
    %0 = irdl.is i32
    %1 = irdl.base @d::@t
    %2 = irdl.base "!builtin.integer"  {x}
    %3 = irdl.any_of(%0, %1)
    %4 = irdl.parametric @d::@a<%0>
    %5 = irdl.c_pred "x"
    %6 = irdl.region
    %7 = irdl.region() with size 2
    %8 = irdl.region with size 2
    irdl.operands(a: %0, b: optional %1, c: variadic %1, d: %0)
    irdl.results()
    irdl.attributes {"a" = %0, "b" = %1}
    irdl.regions(r: %6)
  }
  irdl.operation @p {
    irdl.attributes
  }
}
