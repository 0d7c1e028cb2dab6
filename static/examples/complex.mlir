// The tab "Dialect" defines these ops, and "Patterns"
// has a rewrite that saves one norm.
func.func @scale(%p: !cmath.complex<f32>, %table: memref<8x!cmath.complex<f32>>, %i: index) -> f32 {
  %q = memref.load %table[%i] : memref<8x!cmath.complex<f32>>
  %a = cmath.norm %p : !cmath.complex<f32> -> f32
  %b = cmath.norm %q : !cmath.complex<f32> -> f32
  %c = arith.mulf %a, %b : f32
  return %c : f32
}
