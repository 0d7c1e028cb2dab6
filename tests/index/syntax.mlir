// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s

// CHECK-LABEL: @forms(
// CHECK-NEXT: %0 = index.ceildivs %arg0, %arg0 {note}
// CHECK-NEXT: %1 = index.cmp ule(%arg0, %0)
// CHECK-NEXT: %2 = index.casts %arg1 : si8 to index
// CHECK-NEXT: %3 = index.sizeof
// CHECK-NEXT: %idx-3 = index.constant -3
// CHECK-NEXT: %false = index.bool.constant false
// CHECK-NEXT: return
func.func @forms(%a: index, %n: si8) {
  %0 = index.ceildivs %a, %a {note}
  %1 = index.cmp ule(%a, %0)
  %2 = index.casts %n : si8 to index
  %3 = index.sizeof
  %4 = index.constant -3
  %5 = index.bool.constant false
  return
}
