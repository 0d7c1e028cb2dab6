// RUN: irlab-opt %s --convert-func-to-llvm | FileCheck %s

// CHECK: llvm.func private @external(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64) -> !llvm.struct<(i32, i64)> attributes {llvm.emit_c_interface, sym_visibility = "private"} {
// CHECK-NEXT: %0 = llvm.mlir.constant(1 : index) : i64
// CHECK-NEXT: %1 = llvm.alloca %0 x !llvm.struct<(i32, i64)> : (i64) -> !llvm.ptr
// CHECK-NEXT: %2 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
// CHECK-NEXT: %3 = llvm.insertvalue %arg0, %2[0] : !llvm.struct<(ptr, ptr, i64)>
// CHECK-NEXT: %4 = llvm.insertvalue %arg1, %3[1] : !llvm.struct<(ptr, ptr, i64)>
// CHECK-NEXT: %5 = llvm.insertvalue %arg2, %4[2] : !llvm.struct<(ptr, ptr, i64)>
// CHECK-NEXT: %6 = llvm.mlir.constant(1 : index) : i64
// CHECK-NEXT: %7 = llvm.alloca %6 x !llvm.struct<(ptr, ptr, i64)> : (i64) -> !llvm.ptr
// CHECK-NEXT: llvm.store %5, %7 : !llvm.struct<(ptr, ptr, i64)>, !llvm.ptr
// CHECK-NEXT: llvm.call @_mlir_ciface_external(%1, %7) : (!llvm.ptr, !llvm.ptr) -> ()
// CHECK-NEXT: %8 = llvm.load %1 : !llvm.ptr -> !llvm.struct<(i32, i64)>
// CHECK-NEXT: llvm.return %8 : !llvm.struct<(i32, i64)>
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @_mlir_ciface_external(!llvm.ptr, !llvm.ptr) attributes {llvm.emit_c_interface, sym_visibility = "private"}
func.func private @external(memref<f32>) -> (i32, index) attributes {llvm.emit_c_interface}

// CHECK: llvm.func internal @linked(%arg0: !llvm.ptr {llvm.byval = i64}) attributes {memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>} {
// CHECK-NEXT: llvm.return
func.func @linked(%p: !llvm.ptr {llvm.byval = index}) attributes {llvm.linkage = #llvm.linkage<internal>, llvm.readnone} {
  return
}
