// RUN: irlab-opt %s --assume-pure=x --inline | FileCheck %s
// RUN: irlab-opt %s --lenient --inline | FileCheck %s --check-prefix=UNKNOWN

// CHECK-NOT:  @twice
// CHECK:      @caller
// CHECK-NEXT: x.double %arg0 : i32
// UNKNOWN:    call @twice
func.func private @twice(%a: i32) -> i32 {
  %0 = x.double %a : i32
  return %0 : i32
}

func.func @caller(%a: i32) -> i32 {
  %0 = call @twice(%a) : (i32) -> i32
  return %0 : i32
}
