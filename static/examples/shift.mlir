// The pattern turns a division by 2 into a
// shift. That is wrong for some numbers, and
// the list of passes says for which.
func.func @half(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  %half = arith.divsi %x, %two : i32
  return %half : i32
}
