// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s

// CHECK: pdl.pattern @a : benefit(1) {
// CHECK-NEXT: %0 = type : i32
// CHECK-NEXT: %1 = types : [i32]
// CHECK-NEXT: %2 = attribute = 1 : i64 attributes {x}
// CHECK-NEXT: %3 = operands : %1
// CHECK-NEXT: %4 = operation "a.b"(%3 : !pdl.range<value>)  {"a" = %2} -> (%0 : !pdl.type)
// CHECK-NEXT: %5 = results 1 of %4  -> !pdl.value
// CHECK-NEXT: %6 = results of %4
// CHECK-NEXT: %7 = apply_native_constraint "c"(%4 : !pdl.operation) : !pdl.type {isNegated = true}
// CHECK-NEXT: apply_native_constraint "c"(%4 : !pdl.operation)
// CHECK-NEXT: rewrite %4 {
// CHECK-NEXT: %8 = range : !pdl.range<type>
// CHECK-NEXT: %9 = range %5, %6 : !pdl.value, !pdl.range<value>
// CHECK-NEXT: %10 = operation "x.y"
// CHECK-NEXT: %11 = apply_native_rewrite "c" : !pdl.type
// CHECK-NEXT: replace %4 with(%9 : !pdl.range<value>)
// CHECK-NEXT: replace %4 with %10
// CHECK-NEXT: }
// CHECK-NEXT: }

pdl.pattern @a : benefit(1) {
  %0 = type : i32
  %1 = types : [i32]
  %2 = attribute = 1 : i64 attributes {x}
  %3 = operands : %1
  %4 = operation "a.b"(%3 : !pdl.range<value>)  {"a" = %2} -> (%0 : !pdl.type)
  %5 = results 1 of %4  -> !pdl.value
  %6 = results of %4
  %7 = apply_native_constraint "c"(%4 : !pdl.operation) : !pdl.type {isNegated = true}
  apply_native_constraint "c"(%4 : !pdl.operation)
  rewrite %4 {
    %8 = range : !pdl.range<type>
    %9 = range %5, %6 : !pdl.value, !pdl.range<value>
    %10 = operation "x.y"
    %11 = apply_native_rewrite "c" : !pdl.type
    replace %4 with(%9 : !pdl.range<value>)
    replace %4 with %10
  }
}
