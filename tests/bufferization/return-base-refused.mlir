// RUN: irlab-opt %s --ownership-based-buffer-deallocation --verify-diagnostics

func.func @either(%c: i1, %m: memref<?xi32>, %one: memref<i32>) -> memref<i32> {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<?xi32> -> memref<i32>, index, index, index
  %chosen = arith.select %c, %base, %one : memref<i32>
  // expected-error @below {{may be the base of another memref}}
  return %chosen : memref<i32>
}
