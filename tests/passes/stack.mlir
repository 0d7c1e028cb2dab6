// RUN: irlab-opt %s --inline | FileCheck %s

func.func private @use(memref<?xi32>)
func.func private @use_four(memref<4xi32>)
func.func private @fixed() {
  %scratch = memref.alloca() : memref<4xi32>
  call @use_four(%scratch) : (memref<4xi32>) -> ()
  return
}
func.func private @sized(%n: index) {
  %scratch = memref.alloca(%n) : memref<?xi32>
  call @use(%scratch) : (memref<?xi32>) -> ()
  return
}

// A buffer of fixed size is made once, before the loop. A call that makes another stays.
// CHECK-LABEL: @in_loop
// CHECK: memref.alloca() : memref<4xi32>
// CHECK-NEXT: scf.for
// CHECK-NEXT: call @use_four
// CHECK-NEXT: call @sized
func.func @in_loop(%n: index, %step: index) {
  scf.for %i = %step to %n step %step {
    func.call @fixed() : () -> ()
    func.call @sized(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: @in_loop_of_blocks
// CHECK-NEXT: memref.alloca
// CHECK-NEXT: cf.br
func.func @in_loop_of_blocks(%again: i1) {
  cf.br ^body
^body:
  call @fixed() : () -> ()
  cf.cond_br %again, ^body, ^end
^end:
  return
}

// CHECK-LABEL: @in_parallel
// CHECK-NEXT: scf.forall
// CHECK-NEXT: call @fixed
func.func @in_parallel() {
  scf.forall (%i) in (8) {
    func.call @fixed() : () -> ()
  }
  return
}

// CHECK-LABEL: @scope_ends_loop
// CHECK-NEXT: scf.for
// CHECK-NEXT: memref.alloca_scope
// CHECK-NEXT: memref.alloca(
func.func @scope_ends_loop(%n: index, %step: index) {
  scf.for %i = %step to %n step %step {
    memref.alloca_scope {
      %scratch = memref.alloca(%n) : memref<?xi32>
      func.call @use(%scratch) : (memref<?xi32>) -> ()
    }
  }
  return
}

// CHECK-LABEL: @scope_ends_branch_in_loop
// CHECK: memref.alloca_scope
// CHECK-NEXT: memref.alloca(
func.func @scope_ends_branch_in_loop(%n: index, %step: index, %c: i1) {
  scf.for %i = %step to %n step %step {
    scf.if %c {
      memref.alloca_scope {
        %scratch = memref.alloca(%n) : memref<?xi32>
        func.call @use(%scratch) : (memref<?xi32>) -> ()
      }
    }
  }
  return
}

// The descriptor of an unranked memref is on the stack too.
// CHECK-LABEL: @unranked_in_loop
// CHECK: call @show(
func.func private @show_any(memref<*xi32>)
func.func private @show(%m: memref<4xi32>) {
  %any = memref.cast %m : memref<4xi32> to memref<*xi32>
  call @show_any(%any) : (memref<*xi32>) -> ()
  return
}
func.func @unranked_in_loop(%m: memref<4xi32>, %n: index, %step: index) {
  scf.for %i = %step to %n step %step {
    func.call @show(%m) : (memref<4xi32>) -> ()
  }
  return
}

llvm.func @report(!llvm.ptr)
llvm.func @by_value(%own: !llvm.ptr {llvm.byval = i64}) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %local = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  llvm.call @report(%own) : (!llvm.ptr) -> ()
  llvm.call @report(%local) : (!llvm.ptr) -> ()
  llvm.return
}

// CHECK-LABEL: @llvm_in_loop
// CHECK-COUNT-2: llvm.alloca
// CHECK: affine.for
// CHECK-NOT: llvm.alloca
// CHECK: llvm.return
llvm.func @llvm_in_loop(%p: !llvm.ptr) {
  affine.for %i = 0 to 8 {
    scf.execute_region no_inline {
      llvm.call @by_value(%p) : (!llvm.ptr) -> ()
      scf.yield
    }
  }
  llvm.return
}

// Each thread has its own, and frees them.
// CHECK-LABEL: @llvm_in_parallel
// CHECK-NOT: llvm.alloca
// CHECK: scf.forall
// CHECK-NEXT: llvm.intr.stacksave
// CHECK-NEXT: llvm.alloca
// CHECK-NEXT: llvm.intr.memcpy
// CHECK-NEXT: llvm.alloca
// CHECK: llvm.intr.stackrestore
llvm.func @llvm_in_parallel(%p: !llvm.ptr) {
  scf.forall (%i) in (8) {
    llvm.call @by_value(%p) : (!llvm.ptr) -> ()
  }
  llvm.return
}
