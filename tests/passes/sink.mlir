// RUN: irlab-opt %s --split-input-file --control-flow-sink | FileCheck %s

// CHECK: func.func @sides(%arg0: i1, %arg1: i32, %arg2: memref<i32>) -> i32 {
// CHECK-NEXT: %0 = arith.addi %arg1, %arg1 : i32
// CHECK-NEXT: %1 = memref.load %arg2[] : memref<i32>
// CHECK-NEXT: %2 = scf.if %arg0 -> (i32) {
// CHECK-NEXT: %3 = arith.muli %arg1, %0 : i32
// CHECK-NEXT: %4 = arith.subi %3, %arg1 : i32
// CHECK-NEXT: scf.yield %4 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: %3 = arith.andi %0, %1 : i32
// CHECK-NEXT: scf.yield %3 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %2 : i32
// CHECK-NEXT: }
func.func @sides(%c: i1, %a: i32, %m: memref<i32>) -> i32 {
  %both = arith.addi %a, %a : i32
  %first = arith.muli %a, %both : i32
  %second = arith.subi %first, %a : i32
  %read = memref.load %m[] : memref<i32>
  %0 = scf.if %c -> i32 {
    scf.yield %second : i32
  } else {
    %1 = arith.andi %both, %read : i32
    scf.yield %1 : i32
  }
  return %0 : i32
}

// -----

// CHECK: func.func @constant(%arg0: i1, %arg1: i32, %arg2: memref<i32>) {
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: %c7_i32 = arith.constant 7 : i32
// CHECK-NEXT: memref.store %c7_i32, %arg2[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @constant(%c: i1, %a: i32, %m: memref<i32>) {
  %x = arith.constant 7 : i32
  scf.if %c {
    memref.store %x, %m[] : memref<i32>
  }
  return
}

// -----

// CHECK: func.func @division(%arg0: i1, %arg1: i32, %arg2: memref<i32>) {
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: } else {
// CHECK-NEXT: %0 = arith.divsi %arg1, %arg1 : i32
// CHECK-NEXT: memref.store %0, %arg2[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @division(%c: i1, %a: i32, %m: memref<i32>) {
  %x = arith.divsi %a, %a : i32
  scf.if %c {
  } else {
    memref.store %x, %m[] : memref<i32>
  }
  return
}

// -----

// CHECK: func.func @diamond(%arg0: i1, %arg1: i32, %arg2: memref<i32>) {
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: %0 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: %1 = arith.subi %0, %arg1 : i32
// CHECK-NEXT: %2 = arith.addi %0, %arg1 : i32
// CHECK-NEXT: %3 = arith.xori %2, %1 : i32
// CHECK-NEXT: memref.store %3, %arg2[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @diamond(%c: i1, %a: i32, %m: memref<i32>) {
  %x = arith.muli %a, %a : i32
  %y = arith.addi %x, %a : i32
  %z = arith.subi %x, %a : i32
  %w = arith.xori %y, %z : i32
  scf.if %c {
    memref.store %w, %m[] : memref<i32>
  }
  return
}

// -----

// CHECK: func.func @nested(%arg0: i1, %arg1: i32, %arg2: memref<i32>) {
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: %0 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: memref.store %0, %arg2[] : memref<i32>
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: %1 = arith.addi %0, %arg1 : i32
// CHECK-NEXT: memref.store %1, %arg2[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @nested(%c: i1, %a: i32, %m: memref<i32>) {
  %x = arith.muli %a, %a : i32
  %y = arith.addi %x, %a : i32
  scf.if %c {
    memref.store %x, %m[] : memref<i32>
    scf.if %c {
      memref.store %y, %m[] : memref<i32>
    }
  }
  return
}

// -----

// CHECK: func.func @switch(%arg0: index, %arg1: i32, %arg2: memref<i32>) {
// CHECK-NEXT: scf.index_switch %arg0
// CHECK-NEXT: case 3 {
// CHECK-NEXT: %0 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: memref.store %0, %arg2[] : memref<i32>
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: default {
// CHECK-NEXT: %0 = arith.addi %arg1, %arg1 : i32
// CHECK-NEXT: memref.store %0, %arg2[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @switch(%n: index, %a: i32, %m: memref<i32>) {
  %x = arith.muli %a, %a : i32
  %y = arith.addi %a, %a : i32
  scf.index_switch %n
  case 3 {
    memref.store %x, %m[] : memref<i32>
    scf.yield
  }
  default {
    memref.store %y, %m[] : memref<i32>
  }
  return
}

// -----

// CHECK: func.func @two_results(%arg0: i1, %arg1: i32, %arg2: memref<i32>) {
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: %low, %high = arith.mului_extended %arg1, %arg1 : i32
// CHECK-NEXT: memref.store %low, %arg2[] : memref<i32>
// CHECK-NEXT: memref.store %high, %arg2[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @two_results(%c: i1, %a: i32, %m: memref<i32>) {
  %low, %high = arith.mului_extended %a, %a : i32
  scf.if %c {
    memref.store %low, %m[] : memref<i32>
    memref.store %high, %m[] : memref<i32>
  }
  return
}

// -----

// CHECK: func.func @whole_if(%arg0: i1, %arg1: i32, %arg2: memref<i32>) {
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: %0 = scf.if %arg0 -> (i32) {
// CHECK-NEXT: %1 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: scf.yield %1 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %arg1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: memref.store %0, %arg2[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @whole_if(%c: i1, %a: i32, %m: memref<i32>) {
  %x = scf.if %c -> i32 {
    %y = arith.muli %a, %a : i32
    scf.yield %y : i32
  } else {
    scf.yield %a : i32
  }
  scf.if %c {
    memref.store %x, %m[] : memref<i32>
  }
  return
}

// -----

// CHECK: func.func @not_into_a_bare_loop(%arg0: i1, %arg1: i32, %arg2: memref<i32>) {
// CHECK-NEXT: %0 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: scf.for %arg3 = %arg1 to %arg1 step %arg1  : i32 {
// CHECK-NEXT: memref.store %0, %arg2[] : memref<i32>
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: %1 = arith.addi %arg1, %arg1 : i32
// CHECK-NEXT: memref.store %1, %arg2[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @not_into_a_bare_loop(%c: i1, %a: i32, %m: memref<i32>) {
  %x = arith.muli %a, %a : i32
  %y = arith.addi %a, %a : i32
  scf.for %i = %a to %a step %a : i32 {
    memref.store %x, %m[] : memref<i32>
    scf.if %c {
      memref.store %y, %m[] : memref<i32>
    }
  }
  return
}

// -----

// CHECK: func.func @from_another_block(%arg0: i1, %arg1: i32, %arg2: memref<i32>) {
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: %0 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: memref.store %0, %arg2[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @from_another_block(%c: i1, %a: i32, %m: memref<i32>) {
  %x = arith.muli %a, %a : i32
  cf.br ^next
  ^next:
  scf.if %c {
    memref.store %x, %m[] : memref<i32>
  }
  return
}

// -----

// CHECK: func.func @view(%arg0: i1, %arg1: i32, %arg2: memref<i32>) {
// CHECK-NEXT: %0 = arith.addi %arg1, %arg1 : i32
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: %cast = memref.cast %arg2 : memref<i32> to memref<*xi32>
// CHECK-NEXT: memref.copy %cast, %cast : memref<*xi32> to memref<*xi32>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @view(%c: i1, %a: i32, %m: memref<i32>) {
  %v = memref.cast %m : memref<i32> to memref<*xi32>
  %unused = arith.addi %a, %a : i32
  scf.if %c {
    memref.copy %v, %v : memref<*xi32> to memref<*xi32>
  }
  return
}
