// RUN: irlab-opt %s --irdl-file=%S/means.irdl --cse --split-input-file --verify-diagnostics | FileCheck %s
// RUN: irlab-opt %s --irdl-file=%S/means.irdl --split-input-file --verify-diagnostics \
// RUN:   --apply-conversion="types={!my.row=vector<$size x $element>}" | FileCheck %s --check-prefix=TYPES

// CHECK-LABEL: @effects
// CHECK-NEXT:  %0 = my.get %arg0
// CHECK-NEXT:  my.clear
// CHECK-NEXT:  %1 = my.get %arg0
// CHECK-NEXT:  return %0, %0, %1
func.func @effects(%cell: memref<i32>) -> (i32, i32, i32) {
  %unused = my.new : memref<i32>
  %a = my.get %cell : memref<i32>
  %b = my.get %cell : memref<i32>
  my.clear %cell : memref<i32>
  %c = my.get %cell : memref<i32>
  return %a, %b, %c : i32, i32, i32
}

// CHECK-LABEL: @clauses
// CHECK-NEXT:  my.both eagerly limit(%arg0) {
// CHECK-NEXT:  }, {
// CHECK-NEXT:  }
// CHECK-NEXT:  my.both {
func.func @clauses(%n: index) {
  my.both limit(%n) eagerly {}, {}
  my.both {}, {}
  return
}

// CHECK: @rows(!my.row<2 of f32>, !my.row<8 of i1>)
// TYPES: @rows(vector<2xf32>, vector<8xi1>)
func.func private @rows(!my.row<2 of f32>, !my.row<8 of i1>)

// -----

// expected-error @+1 {{the clause `eagerly` can appear at most once}}
my.both eagerly eagerly {}, {}
