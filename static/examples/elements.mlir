// The data layout makes an index 32 bits wide here,
// so this vector is aligned to 128 bytes. Try
// `tuple<f32>` as the element: the error says what a
// memref may hold.
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32>} {
  func.func @buffer() -> memref<vector<32xindex>> {
    %buffer = memref.alloc() : memref<vector<32xindex>>
    return %buffer : memref<vector<32xindex>>
  }
}
