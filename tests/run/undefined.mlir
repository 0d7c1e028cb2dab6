// RUN: not irlab-opt %s --run=load --args=4 2>&1 | FileCheck %s --check-prefix=BOUNDS
// RUN: irlab-opt %s --run=load --args=1 2>&1 | FileCheck %s --check-prefix=LEAK
// RUN: not irlab-opt %s --run=load --args=4 --convert-to-llvm 2>&1 | FileCheck %s --check-prefix=LOWERED
// RUN: not irlab-opt %s --run=twice 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: not irlab-opt %s --run=divide --args='7, 0' 2>&1 | FileCheck %s --check-prefix=ZERO
// RUN: not irlab-opt %s --run=branch --args=127 2>&1 | FileCheck %s --check-prefix=POISON
// RUN: not irlab-opt %s --run=recurse 2>&1 | FileCheck %s --check-prefix=DEPTH
// RUN: not irlab-opt %s --run=huge 2>&1 | FileCheck %s --check-prefix=MEMORY
// RUN: not irlab-opt %s --run=divide --args=1.5,2 2>&1 | FileCheck %s --check-prefix=TYPE
// RUN: not irlab-opt %s --run 2>&1 | FileCheck %s --check-prefix=NAME

// BOUNDS: error: `memref.load` reads out of bounds: at [4], where the sizes are [4]
// BOUNDS: note: it is allocated here
// LEAK: warning: this buffer of 16 bytes is never freed
// LEAK: unset : f32
// LOWERED: error: `llvm.load` reads out of bounds: 4 bytes at offset 16, in a buffer of 16
func.func @load(%i: index) -> f32 {
  %buffer = memref.alloc() : memref<4xf32>
  %x = memref.load %buffer[%i] : memref<4xf32>
  return %x : f32
}

// TWICE: error: `memref.dealloc` frees a buffer twice
// TWICE: note: it is freed here
func.func @twice() {
  %buffer = memref.alloc() : memref<4xf32>
  memref.dealloc %buffer : memref<4xf32>
  memref.dealloc %buffer : memref<4xf32>
  return
}

// ZERO: error: `arith.divsi` divides 7 by zero
// TYPE: error: argument #0 of `@divide` must be of type `i8`
func.func @divide(%a: i8, %b: i8) -> i8 {
  %quotient = arith.divsi %a, %b : i8
  return %quotient : i8
}

// POISON: error: `cf.cond_br` branches on poison
func.func @branch(%x: i8) {
  %twice = arith.addi %x, %x overflow<nsw> : i8
  %grows = arith.cmpi sgt, %twice, %x : i8
  cf.cond_br %grows, ^end, ^end
^end:
  return
}

// DEPTH: error: `func.call` is past the limit of 10000 nested calls
// DEPTH: note: called from here, in `@recurse`
func.func @recurse() {
  call @recurse() : () -> ()
  return
}

// MEMORY: error: `memref.alloc` needs more memory than the limit of 1024 MiB
func.func @huge() {
  %buffer = memref.alloc() : memref<1000000x1000000xf32>
  return
}

// NAME: error: there is no function `@main` with a body to run
