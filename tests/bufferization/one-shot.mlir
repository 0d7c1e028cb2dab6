// RUN: irlab-opt %s --keep-names '--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map' | FileCheck %s

// CHECK-LABEL: @in_place(%t: memref<8xf32>, %x: f32, %i: index) -> memref<8xf32>
// CHECK-NEXT: %part = memref.subview %t[%i] [2] [1]
// CHECK-NEXT: linalg.fill ins(%x : f32) outs(%part
// As in MLIR, the insertion is a copy of the part onto itself, which `cse` and `canonicalize` erase.
// CHECK-NEXT: %[[SAME:.*]] = memref.subview %t[%i] [2] [1]
// CHECK-NEXT: memref.copy %part, %[[SAME]]
// CHECK-NEXT: return %t
func.func @in_place(%t: tensor<8xf32>, %x: f32, %i: index) -> tensor<8xf32> {
  %part = tensor.extract_slice %t[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %filled = linalg.fill ins(%x : f32) outs(%part : tensor<2xf32>) -> tensor<2xf32>
  %whole = tensor.insert_slice %filled into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  return %whole : tensor<8xf32>
}

// CHECK-LABEL: @constant(
// CHECK-NEXT: %table = memref.get_global
// CHECK-NEXT: %[[COPY:.*]] = memref.alloc()
// CHECK-NEXT: memref.copy %table, %[[COPY]]
// CHECK-NEXT: memref.store %x, %[[COPY]][%i]
func.func @constant(%x: i32, %i: index) -> tensor<2xi32> {
  %table = arith.constant dense<[1, 2]> : tensor<2xi32>
  %changed = tensor.insert %x into %table[%i] : tensor<2xi32>
  return %changed : tensor<2xi32>
}

func.func private @outside(tensor<2xi32>)

func.func private @only_reads(%t: tensor<2xi32>, %i: index) -> i32 {
  %x = tensor.extract %t[%i] : tensor<2xi32>
  return %x : i32
}

// A function without a body is taken to write its arguments.
// CHECK-LABEL: @calls(
// CHECK-NEXT: call @only_reads(%t, %i)
// CHECK-NEXT: %[[COPY:.*]] = memref.alloc()
// CHECK-NEXT: memref.copy %t, %[[COPY]]
// CHECK-NEXT: call @outside(%[[COPY]])
// CHECK-NEXT: return %t
func.func @calls(%t: tensor<2xi32>, %i: index) -> tensor<2xi32> {
  %x = call @only_reads(%t, %i) : (tensor<2xi32>, index) -> i32
  call @outside(%t) : (tensor<2xi32>) -> ()
  return %t : tensor<2xi32>
}

// CHECK-LABEL: @carried(
// CHECK-NOT: memref.alloc
// CHECK: memref.store %x, %u[%i]
// CHECK-NOT: memref.alloc
func.func @carried(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %r = affine.for %i = 0 to 4 iter_args(%u = %t) -> tensor<4xf32> {
    %next = tensor.insert %x into %u[%i] : tensor<4xf32>
    affine.yield %next : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// Each iteration starts from the same tensor.
// CHECK-LABEL: @read_again(
// CHECK-NEXT: affine.for
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: memref.copy %t
func.func @read_again(%t: tensor<2xi32>, %x: i32) {
  affine.for %i = 0 to 2 {
    %changed = tensor.insert %x into %t[%i] : tensor<2xi32>
    func.call @outside(%changed) : (tensor<2xi32>) -> ()
  }
  return
}
