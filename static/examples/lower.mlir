// This pipeline is from a time when
// convert-func-to-llvm lowered arith and cf too.
// Accept the offer above to finish the job.
func.func @sum(%data: memref<?xf32>, %n: index) -> f32 {
  %first = arith.constant 0 : index
  %step = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %total = scf.for %i = %first to %n step %step iter_args(%sum = %zero) -> f32 {
    %x = memref.load %data[%i] : memref<?xf32>
    %next = arith.addf %sum, %x : f32
    scf.yield %next : f32
  }
  return %total : f32
}
