// The view outlives its buffer. Open "Run" to see
// where that goes wrong.
func.func @last(%view: memref<2xi32, strided<[1], offset: 2>>) -> i32 {
  %one = arith.constant 1 : index
  %last = memref.load %view[%one] : memref<2xi32, strided<[1], offset: 2>>
  return %last : i32
}

func.func @main(%x: i32) -> i32 {
  %buffer = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%buffer : memref<4xi32>)
  %view = memref.subview %buffer[2] [2] [1]
    : memref<4xi32> to memref<2xi32, strided<[1], offset: 2>>
  memref.dealloc %buffer : memref<4xi32>
  %last = call @last(%view) : (memref<2xi32, strided<[1], offset: 2>>) -> i32
  return %last : i32
}
