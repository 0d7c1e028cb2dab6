// RUN: irlab-opt %s --replace-type='from=i64 to=i32' --split-input-file --verify-diagnostics | FileCheck %s

// A predicate, a dimension, an alignment, a memory space and a coordinate are stored as `i64`, but are no data.
// CHECK: dlti.dl_spec<i64 = dense<64> : vector<2xi64>>
// CHECK: arith.cmpi slt, %{{.*}} : i32
// CHECK: tensor.concat dim(0) {{.*}} -> tensor<8xi32>
// CHECK: memref.alloc() {alignment = 64 : i64} : memref<4xi32, 3>
// CHECK: sparse<1, 7> : tensor<4xi32>
// CHECK: arith.constant -294967296 : i32
module attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>>} {
  func.func @f(%a: i64, %b: i64, %t: tensor<4xi64>) {
    %c = arith.cmpi slt, %a, %b : i64
    %r = tensor.concat dim(0) %t, %t : (tensor<4xi64>, tensor<4xi64>) -> tensor<8xi64>
    %m = memref.alloc() {alignment = 64} : memref<4xi64, 3>
    %s = arith.constant sparse<[[1]], [7]> : tensor<4xi64>
    %fits_unsigned = arith.constant 4000000000 : i64
    %q = arith.divui %a, %fits_unsigned : i64
    return
  }
}

// -----

// expected-error @below {{the constant `4294967296 : i64` does not fit}}
%k = llvm.mlir.constant(4294967296 : index) : i64
