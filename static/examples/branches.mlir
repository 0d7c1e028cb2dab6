// Both paths lead to the same place, so the branch
// becomes a select.
func.func @larger(%a: i64, %b: i64) -> i64 {
  %greater = arith.cmpi sgt, %a, %b : i64
  cf.cond_br %greater, ^first, ^second
^first:
  cf.br ^done(%a : i64)
^second:
  cf.br ^done(%b : i64)
^done(%result: i64):
  return %result : i64
}
