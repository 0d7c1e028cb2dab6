// RUN: irlab-opt %s --run --reduce | FileCheck %s --implicit-check-not=muli --implicit-check-not=print
// RUN: not irlab-opt %s --run=fine --reduce 2>&1 | FileCheck %s --check-prefix=FINE

// CHECK:     func.func @main
// CHECK:     arith.divui
// CHECK-NOT: @fine
// FINE:      there is nothing to reduce
func.func @main() -> i32 {
  %three = arith.constant 3 : i32
  %nine = arith.muli %three, %three : i32
  vector.print %nine : i32
  %zero = arith.subi %nine, %nine : i32
  %bad = arith.divui %three, %zero : i32
  return %bad : i32
}

func.func @fine() {
  return
}
