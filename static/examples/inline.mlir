// Once the call is inlined, the square is of a
// constant, and folds.
func.func private @square(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32
  return %y : i32
}

func.func @area() -> i32 {
  %side = arith.constant 12 : i32
  %area = call @square(%side) : (i32) -> i32
  return %area : i32
}
