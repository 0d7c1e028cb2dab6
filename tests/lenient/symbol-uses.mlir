// RUN: irlab-opt %s --lenient --split-input-file --inline | FileCheck %s

// However a foreign op names a function, that stays.
// CHECK: @in_region()
// CHECK: @in_text()
// CHECK: @in_attribute()
// CHECK: @in_type()
// CHECK: @in_alias()
// CHECK-NOT: @unused
#handler = #foo.handler<@in_alias>
func.func private @in_region() { return }
func.func private @in_text() { return }
func.func private @in_attribute() { return }
func.func private @in_type() { return }
func.func private @in_alias() { return }
func.func private @unused() { return }
func.func @user() {
  foo.outer {
    foo.inner {
      func.call @in_region() : () -> ()
    }
    foo.launch @in_text
  }
  "foo.register"() {handler = #foo.handler<@in_attribute>} : () -> ()
  %0 = "foo.make"() : () -> !foo.closure<@in_type>
  foo.register #handler
  return
}

// -----

// A foreign op may give the functions inside it any use.
// CHECK: foo.module @kernels
// CHECK-NEXT: func.func private @helper
foo.module @kernels {
  func.func private @helper() { return }
}
