//! "Lower to LLVM" finds the whole way.

use irlab::{Options, advise_lowering};

/// The steps that the advice adds to these, which must leave nothing.
fn completed(source: &str, given: &[&str]) -> Vec<String> {
    let mut steps: Vec<String> = given.iter().map(|&step| step.into()).collect();
    let advice = advise_lowering(source, &steps, &Options::default()).unwrap();
    assert!(!advice.left.is_empty() && advice.left.iter().all(|left| left.is_solved), "{advice:?}");
    for addition in advice.additions {
        steps.insert(addition.position, addition.pass);
    }
    assert!(advise_lowering(source, &steps, &Options::default()).unwrap().left.is_empty());
    let mut distinct = steps.clone();
    distinct.sort();
    distinct.dedup();
    assert_eq!(distinct.len(), steps.len(), "{steps:?}");
    steps
}

#[test]
fn from_a_matmul_on_buffers() {
    let source = "func.func @f(%a: memref<8x8xf32>, %c: memref<4x4xf32>) {
      %v = memref.subview %a[2, 2] [4, 4] [1, 1] : memref<8x8xf32> to memref<4x4xf32, strided<[8, 1], offset: 18>>
      linalg.matmul ins(%v, %c : memref<4x4xf32, strided<[8, 1], offset: 18>>, memref<4x4xf32>) outs(%c : memref<4x4xf32>)
      return
    }";
    assert!(completed(source, &[]).iter().all(|step| !step.contains("bufferize")));
    completed(source, &["convert-func-to-llvm"]);
}

#[test]
fn from_tensors() {
    let source = "func.func @f(%a: tensor<?x4xf32>, %b: tensor<4x4xf32>, %c: tensor<?x4xf32>) -> tensor<2x4xf32> {
      %p = linalg.matmul ins(%a, %b : tensor<?x4xf32>, tensor<4x4xf32>) outs(%c : tensor<?x4xf32>) -> tensor<?x4xf32>
      %s = arith.addf %p, %c : tensor<?x4xf32>
      %r = tensor.extract_slice %s[1, 0] [2, 4] [1, 1] : tensor<?x4xf32> to tensor<2x4xf32>
      return %r : tensor<2x4xf32>
    }";
    let steps = completed(source, &[]);
    assert_eq!(
        steps[..2],
        ["convert-elementwise-to-linalg", "one-shot-bufferize{bufferize-function-boundaries}"]
    );
    completed(source, &["canonicalize", "convert-linalg-to-loops", "convert-to-llvm"]);
}

#[test]
fn from_a_function_that_only_takes_a_tensor() {
    completed("func.func @f(%t: tensor<4xf32>) { return }", &[]);
}

#[test]
fn from_vectors() {
    let source = "func.func @f(%m: memref<?x?xf32>, %i: index, %pad: f32) {
      %v = vector.transfer_read %m[%i, %i], %pad : memref<?x?xf32>, vector<2x4xf32>
      %s = arith.addf %v, %v : vector<2x4xf32>
      vector.print %s : vector<2x4xf32>
      return
    }";
    assert_eq!(completed(source, &[])[0], "convert-vector-to-scf");
    completed("func.func @f(%x: f32) { vector.print %x : f32 return }", &[]);
}
