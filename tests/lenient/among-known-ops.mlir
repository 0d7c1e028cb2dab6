// RUN: irlab-opt %s --lenient > %t
// RUN: FileCheck %s --input-file=%t
// RUN: irlab-opt %t --lenient | FileCheck %s

// CHECK: #dlti.dl_spec<!wave.ptr = 64 : i64>
module attributes {dlti.dl_spec = #dlti.dl_spec<!wave.ptr = 64>} {
  // The short form of a body would lose the text of its op.
  // CHECK: linalg.map ins(
  // CHECK: wave.clip %in to 3 : f32
  func.func @body(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
    %mapped = linalg.map ins(%a : tensor<4xf32>) outs(%b : tensor<4xf32>) (%x: f32, %y: f32) {
      %clipped = wave.clip %x to 3 : f32
      linalg.yield %clipped : f32
    }
    return %mapped : tensor<4xf32>
  }

  // The foreign op may well be a constant, which would make the size a symbol.
  // CHECK: affine.for %{{.*}} = 0 to %dim
  func.func @bound(%n: index) {
    affine.for %i = 0 to %n {
      %buffer = memref.alloc(%n) : memref<?xf32>
      %axis = wave.axis 0 : index
      %size = memref.dim %buffer, %axis : memref<?xf32>
      affine.for %j = 0 to %size {
      }
    }
    return
  }
}
