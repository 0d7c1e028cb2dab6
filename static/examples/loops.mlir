// A loop that runs once is replaced by its body.
func.func @once(%x: f32) -> f32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %result = scf.for %i = %zero to %one step %one iter_args(%value = %x) -> f32 {
    %square = arith.mulf %value, %value : f32
    scf.yield %square : f32
  }
  return %result : f32
}

// A value that passes through a loop unchanged need
// not be carried.
func.func @carried(%count: index, %start: f32, %step: f32) -> f32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %result:2 = scf.for %i = %zero to %count step %one
      iter_args(%sum = %start, %fixed = %step) -> (f32, f32) {
    %next = arith.addf %sum, %fixed : f32
    scf.yield %next, %fixed : f32, f32
  }
  return %result#0 : f32
}
