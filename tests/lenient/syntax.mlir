// RUN: irlab-opt %s --lenient | FileCheck %s
// RUN: irlab-opt %s --lenient > %t
// RUN: irlab-opt %t --lenient | FileCheck %s
// RUN: not irlab-opt %s --allow-unregistered-dialect 2>&1 | FileCheck %s --check-prefix=STRICT

// STRICT: or with `--lenient`

// CHECK-LABEL: func.func @results
func.func @results(%x: i27, %y: i27) -> (i1, i64) {
  // CHECK-NEXT: %0 = gate.compare above %arg0, %arg1 : i27
  %above = gate.compare above %x,   %y : i27  // not an i27
  // CHECK-NEXT: %1:3 = gate.split %0 "50% // of %x" {dims = [b, 0]x[i, o]->[b, f], gate.flag}
  %first, %rest:2 = gate.split %above "50% // of %x" {dims = [b, 0]x[i, o]->[b, f], gate.flag}
  // CHECK-NEXT: gate.join %1#2,
  // CHECK-NEXT: %1#0
  // CHECK-NEXT: into(tensor<?xf32>{%1#1})
  gate.join %rest#1,
    %first
    into(tensor<?xf32>{%rest#0})
  // CHECK-NEXT: return %0, %1#0 : i1, i64
  return %above, %first : i1, i64
}

// CHECK-LABEL: func.func @regions
func.func @regions(%start: i32) {
  // CHECK-NEXT: %0 = flow.while(%it = %arg0) : i32
  // CHECK-NEXT: cond {
  // CHECK-NEXT: flow.test %it
  // CHECK-NEXT: } do {
  // CHECK-NEXT: %1 = arith.addi %it, %it : i32
  // CHECK-NEXT: yield %1
  // CHECK-NEXT: } {unroll = 2}
  %end = flow.while(%it = %start) : i32
  cond {
    flow.test %it
  } do {
    %twice = arith.addi %it, %it : i32
    yield %twice
  } {unroll = 2}
  // CHECK-NEXT: flow.map ins(%0 : i32) {
  // CHECK-NEXT: ^bb0(%arg1: i32):
  // CHECK-NEXT: flow.jump %arg1 -> ^bb1(%arg1 : i32), ^bb2
  flow.map ins(%end : i32) {
  ^entry(%start: i32):
    flow.jump %start -> ^on(%start : i32), ^off
  ^on(%again: i32):
    flow.halt
  ^off:
    flow.halt
  }
  // CHECK: flow.launch grid(%row, %column) in (%rows = %arg0) {
  // CHECK-NEXT: flow.put %row, %rows
  flow.launch grid(%row, %column) in (%rows = %start) { flow.put %row, %rows }
  return
}

// CHECK-LABEL: chip.module @counter(in %clock: !chip.clock {chip.fast}, out n: i8) attributes {chip.top} {
chip.module @counter(in %clock: !chip.clock {chip.fast} loc("a.v":1:2), out n: i8) attributes {chip.top} {
  // CHECK-NEXT: %0 = chip.register %1, %clock : i8{{$}}
  %now = chip.register %next, %clock : i8 loc("a.v":2:2)
  // CHECK-NEXT: chip.always(edge %1) {
  chip.always(edge %next) {
    chip.print %now
  }
  // CHECK: %1 = arith.addi %0, %0 : i8
  %next = arith.addi %now, %now : i8
}

// CHECK: chip.extern @pad(in %clock: i1, in %data: i1 after [%clock])
chip.extern @pad(in %clock: i1, in %data: i1 after [%clock])

// CHECK: func.func private @holders(memref<4x!chip.bit, #chip.bank<1>>, vector<2x!chip.bit>)
func.func private @holders(memref<4x!chip.bit, #chip.bank<1>>, vector<2x!chip.bit>)

!pair = tuple<i1, i1>
// CHECK-LABEL: func.func @spelling
func.func @spelling() -> !chip.bus<2, !pair> {
  %bus = chip.bus
  return %bus : !chip.bus<2,tuple<i1,i1>>
}

// CHECK-LABEL: wave.func @parts
wave.func @parts(%x: f32) {
  // CHECK: } part(%x_0: i64) {
  // CHECK-NEXT: arith.addi %x_0, %x_0 : i64
  wave.split(%x) first {
    wave.end
  } part(%x: i64) {
    %twice = arith.addi %x, %x : i64
  }
  // CHECK: wave.constant dense<1> : tensor<2x!wave.fixed>
  // CHECK-NEXT: arith.constant dense<1> : tensor<2x!wave.fixed>
  %a = wave.constant dense<1> : tensor<2x!wave.fixed>
  %b = arith.constant dense<1> : tensor<2x!wave.fixed>
}
