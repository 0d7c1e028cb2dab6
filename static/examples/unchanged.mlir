// x * 1 goes, and x * 2 stays. Open "Why not?" and
// click a multiplication to see each rewrite that was
// tried on it.
func.func @scale(%x: i32) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %same = arith.muli %x, %one : i32
  %twice = arith.muli %x, %two : i32
  return %same, %twice : i32, i32
}
