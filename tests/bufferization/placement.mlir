// RUN: irlab-opt %s --buffer-hoisting | FileCheck %s
// RUN: irlab-opt %s --buffer-loop-hoisting | FileCheck %s --check-prefix=LOOP
// RUN: irlab-opt %s --promote-buffers-to-stack | FileCheck %s --check-prefix=STACK

// CHECK-LABEL: @yielded
// CHECK-NEXT: memref.alloc()
// STACK-LABEL: @yielded
// STACK: memref.alloc()
func.func @yielded(%c: i1, %given: memref<4xf32>) -> memref<4xf32> {
  %m = scf.if %c -> memref<4xf32> {
    %new = memref.alloc() : memref<4xf32>
    scf.yield %new : memref<4xf32>
  } else {
    scf.yield %given : memref<4xf32>
  }
  return %m : memref<4xf32>
}

// Only the first has one size and stays in its iteration.
// LOOP-LABEL: @in_loop
// LOOP-NEXT: memref.alloc() : memref<3xf32>
// LOOP-NEXT: scf.for
// LOOP-NEXT: memref.alloc(%{{.*}}) : memref<?xf32>
// LOOP-NEXT: memref.alloc() : memref<5xf32>
// LOOP-NEXT: memref.alloc() : memref<4xf32>
// STACK-LABEL: @in_loop
// STACK-NOT: memref.alloca
func.func @in_loop(%n: index, %one: index, %given: memref<4xf32>) {
  %last = scf.for %i = %one to %n step %one iter_args(%old = %given) -> memref<4xf32> {
    %fixed = memref.alloc() : memref<3xf32>
    %growing = memref.alloc(%i) : memref<?xf32>
    %freed = memref.alloc() : memref<5xf32>
    %carried = memref.alloc() : memref<4xf32>
    memref.dealloc %freed : memref<5xf32>
    scf.yield %carried : memref<4xf32>
  }
  return
}

// STACK-LABEL: @sizes
// STACK-NEXT: memref.alloca() : memref<256xf32>
// STACK-NEXT: memref.alloc() : memref<257xf32>
// STACK-NEXT: memref.alloc() : memref<2xf32>
// STACK-NEXT: memref.alloc() : memref<3xf32>
func.func @sizes(%cell: memref<memref<2xf32>>) {
  %small = memref.alloc() : memref<256xf32>
  %large = memref.alloc() : memref<257xf32>
  %stored = memref.alloc() : memref<2xf32>
  %handed = memref.alloc() : memref<3xf32>
  memref.store %stored, %cell[] : memref<memref<2xf32>>
  call @release(%handed) : (memref<3xf32>) -> ()
  return
}

func.func @release(%m: memref<3xf32>) {
  memref.dealloc %m : memref<3xf32>
  return
}
