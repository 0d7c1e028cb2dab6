// RUN: irlab-opt %s --symbol-dce --allow-unregistered-dialect | FileCheck %s

// CHECK-NOT: @dead
// CHECK: @named_from_outside
// CHECK-NOT: @dead
// CHECK: @called
// CHECK-NOT: @dead
module @inner {
  func.func private @dead_inside()
  func.func nested @named_from_outside()
}
func.func private @dead_and_recursive() {
  call @dead_and_recursive() : () -> ()
  return
}
func.func private @called()
func.func @entry() attributes {demo.uses = [{a = @inner::@named_from_outside}]} {
  call @called() : () -> ()
  return
}
