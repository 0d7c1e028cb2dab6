// RUN: irlab-opt %s --split-input-file --llvm-request-c-wrappers | FileCheck %s

// CHECK: func.func @plain() attributes {llvm.emit_c_interface} {
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @plain() {
  return
}

// -----

// CHECK: func.func private @declared(i32) -> f32 attributes {llvm.emit_c_interface}
func.func private @declared(i32) -> f32

// -----

// CHECK: func.func private @hidden(%arg0: memref<?xf32>) attributes {llvm.emit_c_interface} {
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func private @hidden(%m: memref<?xf32>) {
  return
}

// -----

// CHECK: func.func @results(%arg0: i32) -> (i32, i32) attributes {llvm.emit_c_interface} {
// CHECK-NEXT: return %arg0, %arg0 : i32, i32
// CHECK-NEXT: }
func.func @results(%a: i32) -> (i32, i32) {
  return %a, %a : i32, i32
}

// -----

// CHECK: func.func @others() attributes {a.first, llvm.emit_c_interface, z.last = 1 : i64} {
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @others() attributes {a.first, z.last = 1} {
  return
}

// -----

// CHECK: func.func @marked() attributes {llvm.emit_c_interface} {
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: func.func private @unmarked() attributes {llvm.emit_c_interface}
func.func @marked() attributes {llvm.emit_c_interface} {
  return
}
func.func private @unmarked()

// -----

// CHECK: func.func @valued() attributes {llvm.emit_c_interface} {
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @valued() attributes {llvm.emit_c_interface = 1} {
  return
}

// -----

// CHECK: func.func private @outer() attributes {llvm.emit_c_interface}
// CHECK-NEXT: module @inner {
// CHECK-NEXT: func.func private @left_alone()
// CHECK-NEXT: }
func.func private @outer()
module @inner {
  func.func private @left_alone()
}

// -----

// CHECK: llvm.func @lowered()
// CHECK-NEXT: func.func private @beside(memref<*xf32>) attributes {llvm.emit_c_interface}
llvm.func @lowered()
func.func private @beside(memref<*xf32>)

// -----

// CHECK: func.func @arguments(%arg0: !llvm.ptr {llvm.noalias}) attributes {llvm.emit_c_interface, no_inline} {
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @arguments(%p: !llvm.ptr {llvm.noalias}) attributes {no_inline} {
  return
}
