// The old tensor is read after the write, so the
// write needs a copy. "Changes" has that copy as a
// step, with its reason.
func.func @swap(%old: tensor<8xf32>, %i: index, %x: f32) -> (tensor<8xf32>, f32) {
  %new = tensor.insert %x into %old[%i] : tensor<8xf32>
  %before = tensor.extract %old[%i] : tensor<8xf32>
  return %new, %before : tensor<8xf32>, f32
}
