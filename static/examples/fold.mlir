// Edit this program, or paste your own.
func.func @scale(%x: i32, %y: i32) -> i32 {
  // Constants fold.
  %six = arith.constant 6 : i32
  %seven = arith.constant 7 : i32
  %factor = arith.muli %six, %seven : i32

  // (x - y) + y is x.
  %difference = arith.subi %x, %y : i32
  %same = arith.addi %difference, %y : i32

  // So these two are one.
  %left = arith.muli %x, %factor : i32
  %right = arith.muli %same, %factor : i32

  // The condition is known, and the branch goes.
  %less = arith.cmpi slt, %six, %seven : i32
  %result = scf.if %less -> i32 {
    %sum = arith.addi %left, %right : i32
    scf.yield %sum : i32
  } else {
    scf.yield %y : i32
  }
  return %result : i32
}
