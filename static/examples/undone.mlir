// Two patterns could convert toy.double. The first
// leads to an op that nothing converts, so it is
// undone. Open "Changes" to see it happen.
func.func @twice(%x: i32) -> i32 {
  %y = toy.double %x : i32
  return %y : i32
}
