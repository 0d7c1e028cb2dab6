// The two loops become one, and the buffer between
// them goes.
func.func @square_and_add(%in: memref<64xf32>, %bias: f32) -> memref<64xf32> {
  %squares = memref.alloc() : memref<64xf32>
  %out = memref.alloc() : memref<64xf32>
  affine.for %i = 0 to 64 {
    %x = affine.load %in[%i] : memref<64xf32>
    %square = arith.mulf %x, %x : f32
    affine.store %square, %squares[%i] : memref<64xf32>
  }
  affine.for %j = 0 to 64 {
    %y = affine.load %squares[%j] : memref<64xf32>
    %sum = arith.addf %y, %bias : f32
    affine.store %sum, %out[%j] : memref<64xf32>
  }
  return %out : memref<64xf32>
}
