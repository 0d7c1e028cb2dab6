// RUN: irlab-opt %s --irdl-file=%S/means.irdl --lenient --cse 2>&1 | FileCheck %s
// RUN: not irlab-opt %s --irdl-file=%S/means.irdl --allow-unregistered-dialect

// CHECK:      warning: the `my` dialect does not define `my.put`, so it is kept as text
// CHECK:      @f(%arg0: !my.cell<i32>)
// CHECK-NEXT: %0 = my.get %arg0 : !my.cell<i32>
// CHECK-NEXT: my.put %0 into %arg0
// CHECK-NEXT: "my.other"(%0)
func.func @f(%cell: !my.cell<i32>) {
  %a = my.get %cell : !my.cell<i32>
  %b = my.get %cell : !my.cell<i32>
  my.put %b into %cell
  "my.other"(%a) : (i32) -> ()
  return
}
