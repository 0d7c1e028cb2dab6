// RUN: irlab-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @identities
// CHECK-NEXT: %c-1_i32 = arith.constant -1 : i32
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: return %arg0, %arg0, %c0_i32, %arg1, %c-1_i32 : i32, i32, i32, i32, i32
func.func @identities(%x: i32, %y: i32) -> (i32, i32, i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %ones = arith.constant -1 : i32
  %sum = arith.addi %zero, %x : i32
  %difference = arith.subi %x, %y : i32
  %back = arith.addi %difference, %y : i32
  %not = arith.xori %x, %ones : i32
  %none = arith.andi %not, %x : i32
  %product = arith.muli %x, %y overflow<nsw> : i32
  %quotient = arith.divsi %product, %x : i32
  %largest = arith.maxui %x, %ones : i32
  return %sum, %back, %none, %quotient, %largest : i32, i32, i32, i32, i32
}

// CHECK-LABEL: @undefined_stays
// CHECK-NEXT: %c-128_i8 = arith.constant -128 : i8
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %0 = arith.divsi %c-128_i8, %c-1_i8 : i8
// CHECK-NEXT: %1 = arith.remui %c-128_i8, %c0_i8 : i8
// CHECK-NEXT: %2 = arith.shli %c-1_i8, %c-1_i8 : i8
// CHECK-NEXT: return %0, %1, %2 : i8, i8, i8
func.func @undefined_stays() -> (i8, i8, i8) {
  %min = arith.constant -128 : i8
  %ones = arith.constant -1 : i8
  %zero = arith.constant 0 : i8
  %overflow = arith.divsi %min, %ones : i8
  %by_zero = arith.remui %min, %zero : i8
  %too_far = arith.shli %ones, %ones : i8
  return %overflow, %by_zero, %too_far : i8, i8, i8
}

// CHECK-LABEL: @lanes
// CHECK-NEXT: %cst = arith.constant dense<[55340232221128654845, 6]> : vector<2xi128>
// CHECK-NEXT: %cst_0 = arith.constant dense<[false, true]> : vector<2xi1>
// CHECK-NEXT: %0 = ub.poison : i32
// CHECK-NEXT: return %cst, %cst_0, %0 : vector<2xi128>, vector<2xi1>, i32
func.func @lanes() -> (vector<2xi128>, vector<2xi1>, i32) {
  %a = arith.constant dense<[18446744073709551615, 2]> : vector<2xi128>
  %b = arith.constant dense<3> : vector<2xi128>
  %product = arith.muli %a, %b : vector<2xi128>
  %less = arith.cmpi slt, %a, %b : vector<2xi128>
  %poison = ub.poison : i32
  %spread = arith.addi %poison, %poison : i32
  return %product, %less, %spread : vector<2xi128>, vector<2xi1>, i32
}

// CHECK-LABEL: @constants_meet
// CHECK-NEXT: %c15_i32 = arith.constant 15 : i32
// CHECK-NEXT: %0 = arith.addi %arg0, %c15_i32 overflow<nsw> : i32
// CHECK-NEXT: return %0 : i32
func.func @constants_meet(%x: i32) -> i32 {
  %a = arith.constant 5 : i32
  %b = arith.constant 20 : i32
  %0 = arith.subi %a, %x overflow<nsw> : i32
  %1 = arith.subi %b, %0 overflow<nsw> : i32
  return %1 : i32
}

// CHECK-LABEL: @signed_zero
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %0 = arith.addf %arg0, %cst : f32
// CHECK-NEXT: %1 = arith.mulf %arg0, %cst : f32
// CHECK-NEXT: return %0, %arg0, %1 : f32, f32, f32
func.func @signed_zero(%x: f32) -> (f32, f32, f32) {
  %plus = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  %0 = arith.addf %x, %plus : f32
  %1 = arith.addf %x, %minus : f32
  %2 = arith.mulf %x, %plus : f32
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @casts
// CHECK-NEXT: %c-4_i8 = arith.constant -4 : i8
// CHECK-NEXT: %0 = arith.extsi %arg0 : i8 to i16
// CHECK-NEXT: %1 = arith.andi %arg0, %arg1 : i8
// CHECK-NEXT: %2 = arith.extsi %1 : i8 to i32
// CHECK-NEXT: %3 = arith.cmpi slt, %arg0, %c-4_i8 : i8
// CHECK-NEXT: return %0, %2, %3 : i16, i32, i1
func.func @casts(%a: i8, %b: i8) -> (i16, i32, i1) {
  %x = arith.extsi %a : i8 to i32
  %y = arith.extsi %b : i8 to i32
  %half = arith.trunci %x : i32 to i16
  %both = arith.andi %x, %y : i32
  %float = arith.sitofp %a : i8 to f32
  %bound = arith.constant -4.5 : f32
  %less = arith.cmpf ole, %float, %bound : f32
  return %half, %both, %less : i16, i32, i1
}

// CHECK-LABEL: @selects
// CHECK-NEXT: %0 = arith.select %arg0, %arg2, %arg1 : i32
// CHECK-NEXT: %1 = arith.extui %arg0 : i1 to i32
// CHECK-NEXT: return %0, %1 : i32, i32
func.func @selects(%c: i1, %x: i32, %y: i32) -> (i32, i32) {
  %true = arith.constant true
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %not = arith.xori %c, %true : i1
  %swapped = arith.select %not, %x, %y : i32
  %bit = arith.select %c, %one, %zero : i32
  return %swapped, %bit : i32, i32
}

// CHECK-LABEL: @comparison_with_poison
// CHECK: arith.cmpi ult, %c4_i8, %0 : i8
func.func @comparison_with_poison() -> i1 {
  %four = arith.constant 4 : i8
  %poison = ub.poison : i8
  %less = arith.cmpi ult, %four, %poison : i8
  return %less : i1
}
