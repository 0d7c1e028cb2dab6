// RUN: irlab-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{dynamic}}
  %0 = bufferization.alloc_tensor() : tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>, %m: memref<2xf32>) {
  // expected-error @+1 {{writable}}
  bufferization.materialize_in_destination %t in %m : (tensor<2xf32>, memref<2xf32>) -> ()
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{shape}}
  %0 = bufferization.to_tensor %m : memref<2xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>, %c: i1) {
  // expected-error @+1 {{condition}}
  bufferization.dealloc (%m : memref<2xf32>) if (%c, %c)
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @+1 {{same shape}}
  %0 = bufferization.to_buffer %t : tensor<2xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @+1 {{only on ops that allocate or free}}
  %0 = memref.load %m[] {bufferization.manual_deallocation} : memref<f32>
  return
}
