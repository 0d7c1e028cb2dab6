// RUN: irlab-opt %s --replace-type='from=i8 to=i32' --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @direct
// CHECK-NEXT: arith.constant 200 : i32
// CHECK-NEXT: arith.constant -56 : i32
// CHECK-NEXT: arith.constant dense<[1, 255]> : vector<2xi32>
func.func @direct(%x: i8, %y: i8, %v: vector<2xi8>) -> (i8, i8, vector<2xi1>) {
  %unsigned = arith.constant 200 : i8
  %signed = arith.constant 200 : i8
  %lanes = arith.constant dense<[1, 255]> : vector<2xi8>
  %a = arith.divui %x, %unsigned : i8
  %b = arith.divsi %y, %signed : i8
  %c = arith.cmpi ult, %v, %lanes : vector<2xi8>
  return %a, %b, %c : i8, i8, vector<2xi1>
}

// -----

func.func @both(%x: i8) -> (i8, i8) {
  // expected-error @below {{may be read as signed or as unsigned}}
  %k = arith.constant 200 : i8
  %a = arith.divui %x, %k : i8
  %b = arith.divsi %x, %k : i8
  return %a, %b : i8, i8
}

// -----

func.func @through_a_sum(%x: i8, %y: i8) -> i8 {
  // expected-error @below {{may be read as signed or as unsigned}}
  %k = arith.constant 200 : i8
  %sum = arith.addi %x, %k : i8
  %q = arith.shrui %sum, %y : i8
  return %q : i8
}

// -----

// expected-error @below {{may be read as signed or as unsigned}}
memref.global @byte : memref<i8> = dense<200>
func.func @through_memory() -> f32 {
  %m = memref.get_global @byte : memref<i8>
  %x = memref.load %m[] : memref<i8>
  %f = arith.uitofp %x : i8 to f32
  return %f : f32
}
