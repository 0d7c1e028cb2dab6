// RUN: irlab-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @merged(
// CHECK-NEXT: %true = index.bool.constant true
// CHECK-NEXT: %idx7 = index.constant 7
// CHECK-NEXT: %0 = index.add %arg0, %idx7
// CHECK-NEXT: %1 = index.cmp ne(%arg0, %0)
// CHECK-NEXT: return %0, %true, %1 : index, i1, i1
func.func @merged(%a: index) -> (index, i1, i1) {
  %c0 = index.constant 0
  %c2 = index.constant 2
  %c5 = index.constant 5
  %0 = index.add %c2, %a
  %1 = index.add %0, %c5
  %2 = index.mins %a, %c2
  %3 = index.cmp slt(%2, %c5)
  %4 = index.sub %a, %1
  %5 = index.cmp ne(%4, %c0)
  return %1, %3, %5 : index, i1, i1
}

// A difference may wrap around, and a negative minimum is large when read as unsigned.
// CHECK-LABEL: @left_alone(
// CHECK-NEXT: %idx0 = index.constant 0
// CHECK-NEXT: %idx5 = index.constant 5
// CHECK-NEXT: %idx4294967296 = index.constant 4294967296
// CHECK-NEXT: %0 = index.sub %arg0, %arg1
// CHECK-NEXT: %1 = index.cmp slt(%0, %idx0)
// CHECK-NEXT: %2 = index.mins %arg0, %idx0
// CHECK-NEXT: %3 = index.cmp ult(%2, %idx5)
// CHECK-NEXT: %4 = index.cmp eq(%idx4294967296, %idx0)
// CHECK-NEXT: return %1, %3, %4 : i1, i1, i1
func.func @left_alone(%a: index, %b: index) -> (i1, i1, i1) {
  %c0 = index.constant 0
  %c5 = index.constant 5
  %big = index.constant 4294967296
  %0 = index.sub %a, %b
  %1 = index.cmp slt(%0, %c0)
  %2 = index.mins %a, %c0
  %3 = index.cmp ult(%2, %c5)
  %4 = index.cmp eq(%big, %c0)
  return %1, %3, %4 : i1, i1, i1
}
