// RUN: irlab-opt %s --cse --control-flow-sink | FileCheck %s
// RUN: irlab-opt %s --canonicalize=region-simplify=aggressive --mem2reg | FileCheck %s --check-prefix=BLOCKS
// RUN: irlab-opt %s --affine-scalrep | FileCheck %s --check-prefix=FORWARD

// Each `linalg.index` belongs to the op that holds it.
// CHECK-LABEL: @indices
// CHECK: linalg.index 0
// CHECK-NEXT: scf.if
// CHECK-NEXT: linalg.generic
// CHECK: linalg.index 0
#id = affine_map<(i) -> (i)>
func.func @indices(%outer: memref<4xindex>, %inner: memref<4xindex>, %c: i1) {
  linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%outer : memref<4xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    scf.if %c {
      linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%inner : memref<4xindex>) {
      ^bb0(%other: index):
        %j = linalg.index 0 : index
        %sum = arith.addi %i, %j : index
        linalg.yield %sum : index
      }
    }
    linalg.yield %old : index
  }
  return
}

// The cast is a symbol only at the top of the function.
// CHECK-LABEL: @symbol
// CHECK-NEXT: arith.index_cast
// CHECK-NEXT: scf.if
// CHECK-NEXT: arith.addi
func.func @symbol(%m: memref<?xf32>, %n: i32, %x: f32, %c: i1) {
  %i = arith.index_cast %n : i32 to index
  %j = arith.addi %i, %i : index
  scf.if %c {
    affine.store %x, %m[symbol(%j)] : memref<?xf32>
  }
  return
}

// An argument of a block in a nested region is no symbol.
// BLOCKS-LABEL: @symbols_differ
// BLOCKS-COUNT-2: affine.store
func.func @symbols_differ(%m: memref<?xf32>, %i: index, %j: index, %x: f32, %c: i1) {
  scf.execute_region no_inline {
    cf.cond_br %c, ^left, ^right
  ^left:
    affine.store %x, %m[symbol(%i)] : memref<?xf32>
    scf.yield
  ^right:
    affine.store %x, %m[symbol(%j)] : memref<?xf32>
    scf.yield
  }
  return
}

// BLOCKS-LABEL: @immediates_differ
// BLOCKS-COUNT-2: llvm.call_intrinsic
llvm.func @immediates_differ(%x: i32, %c: i1) -> i32 {
  %yes = llvm.mlir.constant(true) : i1
  %no = llvm.mlir.constant(false) : i1
  llvm.cond_br %c, ^left, ^right
^left:
  %0 = llvm.call_intrinsic "llvm.abs"(%x, %yes) : (i32, i1) -> i32
  llvm.return %0 : i32
^right:
  %1 = llvm.call_intrinsic "llvm.abs"(%x, %no) : (i32, i1) -> i32
  llvm.return %1 : i32
}

// An `llvm.br` cannot pass an index.
// BLOCKS-LABEL: @slot_of_index
// BLOCKS: memref.load
func.func @slot_of_index(%i: index, %j: index, %c: i1) -> index {
  %slot = memref.alloca() : memref<index>
  memref.store %i, %slot[] : memref<index>
  llvm.cond_br %c, ^other, ^end
^other:
  memref.store %j, %slot[] : memref<index>
  llvm.br ^end
^end:
  %r = memref.load %slot[] : memref<index>
  return %r : index
}

// What was loaded turns out to be the loop's variable, which is a dimension.
// FORWARD-LABEL: @becomes_dimension
// FORWARD: affine.for %[[I:.*]] =
// FORWARD: affine.apply #{{.*}}(%[[I]]){{$}}
func.func @becomes_dimension(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    affine.store %i, %m[%i] : memref<4xindex>
    %same = affine.load %m[%i] : memref<4xindex>
    %next = affine.apply affine_map<()[s] -> (s + 1)>()[%same]
    affine.store %next, %m[%i] : memref<4xindex>
  }
  return
}
