// RUN: irlab-opt %s --canonicalize --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts | FileCheck %s

// The scope stays in its loop, and is lowered though it holds another.
// CHECK: %[[STACK:.*]] = llvm.intr.stacksave
// CHECK: llvm.alloca
// CHECK: llvm.cond_br
// CHECK: llvm.intr.stackrestore %[[STACK]]
func.func private @use(memref<?xi32>, index)
func.func @repeat(%n: index, %step: index) {
  scf.for %i = %step to %n step %step {
    memref.alloca_scope {
      %scratch = memref.alloca(%n) : memref<?xi32>
      scf.for %j = %step to %n step %step {
        func.call @use(%scratch, %j) : (memref<?xi32>, index) -> ()
      }
    }
  }
  return
}
