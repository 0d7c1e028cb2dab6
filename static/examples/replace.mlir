// A named struct that holds an f64 gets a fresh name,
// even one that holds itself. The struct of integers
// stays as it is, and the constant is converted.
!node = !llvm.struct<"node", (f64, struct<"id", (i32)>, array<0 x struct<"node">>)>

llvm.func @scaled(%node: !node) -> f64 {
  %value = llvm.extractvalue %node[0] : !node
  %tenth = llvm.mlir.constant(0.1 : f64) : f64
  %scaled = llvm.fmul %value, %tenth : f64
  llvm.return %scaled : f64
}
