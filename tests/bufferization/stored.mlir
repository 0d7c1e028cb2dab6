// RUN: irlab-opt %s --split-input-file --ownership-based-buffer-deallocation --verify-diagnostics

func.func @outlives(%slot: memref<memref<2xf32>>) {
  %buffer = memref.alloc() : memref<2xf32>
  // expected-error @below {{may be read after that buffer is freed}}
  memref.store %buffer, %slot[] : memref<memref<2xf32>>
  return
}

// -----

func.func @local(%x: f32) -> f32 {
  %slot = memref.alloca() : memref<memref<f32>>
  %buffer = memref.alloc() : memref<f32>
  memref.store %x, %buffer[] : memref<f32>
  memref.store %buffer, %slot[] : memref<memref<f32>>
  %again = memref.load %slot[] : memref<memref<f32>>
  %y = memref.load %again[] : memref<f32>
  return %y : f32
}

func.func @borrowed(%slot: memref<memref<2xf32>>, %given: memref<2xf32>) {
  memref.store %given, %slot[] : memref<memref<2xf32>>
  %manual = memref.alloc() {bufferization.manual_deallocation} : memref<2xf32>
  memref.store %manual, %slot[] : memref<memref<2xf32>>
  return
}
