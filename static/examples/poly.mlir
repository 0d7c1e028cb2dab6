// Polynomials, which the tabs "Dialect" and
// "Patterns" define. `canonicalize` folds the
// constant product and factors the difference of
// squares. `apply-conversion` then lowers what is
// left to loops.
func.func @value_at(%p: !poly.poly<4>, %point: i32) -> i32 {
  %step = poly.constant dense<[1, 1, 0, 0]> : tensor<4xi32> : !poly.poly<4>
  %square = poly.mul %step, %step : !poly.poly<4>
  %q = poly.add %p, %square : !poly.poly<4>
  %pp = poly.mul %p, %p : !poly.poly<4>
  %qq = poly.mul %q, %q : !poly.poly<4>
  %difference = poly.sub %qq, %pp : !poly.poly<4>
  %value = poly.eval %difference at %point : !poly.poly<4>
  return %value : i32
}
