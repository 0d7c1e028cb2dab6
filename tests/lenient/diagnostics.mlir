// RUN: irlab-opt %s --lenient --split-input-file --verify-diagnostics=only-expected | FileCheck %s

// CHECK-LABEL: func.func @other_versions
func.func @other_versions(%x: f32, %row: memref<6xf32>, %p: !llvm.ptr, %i: index) {
  // CHECK-NEXT: %0 = arith.maxf %arg0, %arg0 : f32
  // expected-warning @+1 {{this `arith.maxf` is from another version of MLIR}}
  %0 = arith.maxf %x, %x : f32
  // expected-warning @+1 {{another version}}
  %1 = memref.expand_shape %row [[0, 1]] : memref<6xf32> into memref<2x3xf32>
  // expected-warning @+1 {{another version}}
  %2 = llvm.load %p : !llvm.ptr<f32>
  // expected-warning @+1 {{another version}}
  %3 = memref.cast %row : memref<6xf32> to memref<6xf32, offset: ?, strides: [1]>
  // expected-warning @+1 {{another version}}
  %4 = memref.atomic_rmw maxf %x, %row[%i] : (f32, memref<6xf32>) -> f32
  // expected-warning @+1 {{another version}}
  llvm.intr.lifetime.start 4, %p : !llvm.ptr
  // expected-warning @+1 {{this `linalg.map` is from another version}}
  linalg.map ins(%row : memref<6xf32>) outs(%row : memref<6xf32>)
    (%in: f32) {
      linalg.yield %in : f32
    }
  linalg.map ins(%row : memref<6xf32>) outs(%row : memref<6xf32>)
    (%in: f32, %out: f32) {
      linalg.yield %out : f32
    }
  return
}

// -----

net.func @mistakes(%x: i32, %p: !llvm.ptr<1>) {
  // expected-error @+1 {{custom op `arith.adi` is unknown}}
  %0 = arith.adi %x, %x : i32
  // expected-error @+1 {{it is `i32`, not `i64`}}
  %1 = arith.addi %x, %x : i64
  // expected-error @+1 {{expected}}
  %2 = llvm.load %p : !llvm.ptr<1>
  %3 = net.make
  %4 = arith.addi %3, %3 : i8
  // expected-error @+1 {{it is `i8`, not `f32`}}
  %5 = arith.addf %3, %3 : f32
}

// -----

net.func @verified() {
  %0 = net.make
  // expected-error @+1 {{`arith.addi` operand #0}}
  %1 = arith.addi %0, %0 : f32
}

// -----

func.func private @callee(i32)
func.func @caller() {
  // expected-error @+1 {{the callee takes}}
  call @callee() : () -> ()
  return
}

// -----

// expected-error @+1 {{expected `)`, but found `]`}}
net.op (1, 2]

// -----

// expected-error @+1 {{more values than the limit}}
%many:4000000000 = net.op

// -----

net.func @f(%x: i1 loc(#broken))
// expected-error @+1 {{expected a location}}
#broken = loc(1)
