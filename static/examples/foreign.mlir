// Ops of any dialect can be written in generic form.
// Their effects are unknown, so they stay, while the
// known ops around them are rewritten.
func.func @kernel(%buffer: !toy.buffer<f32>) {
  %four = arith.constant 4 : index
  %size = arith.muli %four, %four : index
  "toy.launch"(%size) ({
  ^body(%thread: index):
    %zero = arith.constant 0 : index
    %offset = arith.addi %thread, %zero : index
    "toy.clear"(%buffer, %offset) : (!toy.buffer<f32>, index) -> ()
    "toy.done"() : () -> ()
  }) {policy = #toy.policy<eager>} : (index) -> ()
  return
}
