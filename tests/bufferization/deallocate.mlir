// RUN: irlab-opt %s --buffer-deallocation-pipeline | FileCheck %s
// RUN: irlab-opt %s --buffer-deallocation-pipeline --convert-bufferization-to-memref | FileCheck %s --check-prefix=MEMREF
// RUN: irlab-opt %s --ownership-based-buffer-deallocation=private-function-dynamic-ownership | FileCheck %s --check-prefix=FLAGS

// CHECK-LABEL: @scratch
// CHECK: %[[M:.*]] = memref.alloc
// CHECK: memref.load
// CHECK-NEXT: memref.dealloc %[[M]]
// CHECK-NEXT: return
func.func @scratch(%x: f32, %i: index, %j: index) -> f32 {
  %m = memref.alloc() : memref<8xf32>
  memref.store %x, %m[%i] : memref<8xf32>
  %y = memref.load %m[%j] : memref<8xf32>
  return %y : f32
}

// The caller frees the result, so it must not be the argument.
// CHECK-LABEL: @hand_back
// CHECK-NEXT: bufferization.clone
// MEMREF-LABEL: @hand_back
// MEMREF: memref.alloc(%{{.*}}) : memref<?xf32>
// MEMREF-NEXT: memref.copy
// FLAGS-LABEL: @hand_back(%arg0: memref<?xf32>) -> (memref<?xf32>, i1)
// FLAGS-NOT: bufferization.clone
// FLAGS: return
func.func private @hand_back(%m: memref<?xf32>) -> memref<?xf32> {
  return %m : memref<?xf32>
}

// Each iteration frees the buffer of the one before, but not the initial one.
// CHECK-LABEL: @relay
// CHECK: scf.for {{.*}} iter_args(%{{.*}} = %arg0, %[[OWNED:.*]] = %false)
// CHECK: scf.if %[[OWNED]]
// CHECK-NEXT: memref.dealloc
// CHECK: scf.yield %{{.*}}, %true
func.func @relay(%first: memref<8xf32>, %n: index, %one: index) {
  %last = scf.for %i = %one to %n step %one iter_args(%old = %first) -> memref<8xf32> {
    %new = memref.alloc() : memref<8xf32>
    memref.copy %old, %new : memref<8xf32> to memref<8xf32>
    scf.yield %new : memref<8xf32>
  }
  memref.copy %last, %first : memref<8xf32> to memref<8xf32>
  return
}

// FLAGS-LABEL: @branches
// FLAGS: cf.cond_br %arg0, ^bb1(%{{.*}}, %{{.*}} : memref<8xf32>, i1), ^bb1(%{{.*}}, %{{.*}} : memref<8xf32>, i1)
func.func @branches(%c: i1, %given: memref<8xf32>, %out: memref<8xf32>) {
  %new = memref.alloc() : memref<8xf32>
  cf.cond_br %c, ^join(%new : memref<8xf32>), ^join(%given : memref<8xf32>)
^join(%m: memref<8xf32>):
  memref.copy %m, %out : memref<8xf32> to memref<8xf32>
  return
}

// A buffer that is loaded from an owned one is not owned with it.
// FLAGS-LABEL: @loaded
// FLAGS: memref.load
// FLAGS-NEXT: bufferization.clone
func.func @loaded(%given: memref<8xf32>) -> memref<8xf32> {
  %cell = memref.alloc() : memref<memref<8xf32>>
  memref.store %given, %cell[] : memref<memref<8xf32>>
  %m = memref.load %cell[] : memref<memref<8xf32>>
  return %m : memref<8xf32>
}
