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
    let bufferize = "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}";
    assert_eq!(steps[..3], ["convert-elementwise-to-linalg", bufferize, "buffer-deallocation-pipeline"]);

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

#[test]
fn frees_what_it_allocates() {
    let source = "func.func @main() -> f32 {
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      %nine = arith.constant 9 : index
      %start = arith.constant dense<1.0> : tensor<4xf32>
      %end = scf.for %i = %zero to %nine step %one iter_args(%t = %start) -> tensor<4xf32> {
        %empty = tensor.empty() : tensor<4xf32>
        %sum = linalg.add ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
        scf.yield %sum : tensor<4xf32>
      }
      %first = tensor.extract %end[%zero] : tensor<4xf32>
      return %first : f32
    }";
    let mut options = Options::default();
    options.pipeline = completed(source, &[]).join(",");
    options.run = Some("main".into());
    assert!(!advise_lowering(source, &[], &Options::default()).unwrap().leaks);
    let report = irlab::run(source, &options);
    assert_eq!(report.output.unwrap().trim(), "5.120000e+02 : f32");
    assert!(report.diagnostics.is_empty(), "{:?}", report.diagnostics);
}

#[test]
fn from_a_program_that_frees_a_buffer_itself() {
    let source = "func.func @f(%m: memref<4xf32>, %x: f32) -> tensor<4xf32> {
      memref.dealloc %m : memref<4xf32>
      %t = tensor.splat %x : tensor<4xf32>
      return %t : tensor<4xf32>
    }";
    completed(source, &[]);
    assert!(advise_lowering(source, &[], &Options::default()).unwrap().leaks);
}

#[test]
fn from_ops_that_llvm_has_no_instruction_for() {
    let source = "func.func @f(%x: f32, %n: i32, %z: complex<f32>) -> (f32, i32, complex<f32>) {
      %a = math.erf %x : f32
      %b = math.cbrt %a : f32
      %p = math.ipowi %n, %n : i32
      %s = complex.mul %z, %z : complex<f32>
      %e = complex.exp %s : complex<f32>
      return %b, %p, %e : f32, i32, complex<f32>
    }";
    completed(source, &[]);
}

#[test]
fn from_models() {
    let attention = completed(include_str!("../../../static/examples/attention.mlir"), &[]);
    assert_eq!(attention[0], "stablehlo-legalize-to-linalg");
    let cnn = completed(include_str!("../../../static/examples/cnn.mlir"), &[]);
    assert_eq!(cnn[0], "tosa-to-linalg-pipeline");
}

#[test]
fn from_a_loaded_dialect_by_its_meaning() {
    let source = "func.func @f(%p: !poly.poly<4>) -> !poly.poly<4> {
      %square = poly.mul %p, %p : !poly.poly<4>
      return %square : !poly.poly<4>
    }";
    let mut options = Options::default();
    options.dialect = Some(include_str!("../../../static/examples/poly.irdl").into());
    let advice = advise_lowering(source, &[], &options).unwrap();
    assert_eq!(advice.additions[0].pass, "lower-by-meaning");
    assert!(advice.left.iter().all(|left| left.is_solved), "{advice:?}");
}
