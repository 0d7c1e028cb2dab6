// RUN: irlab-opt %s --convert-scf-to-cf --run=pick --args=4294967297 | FileCheck %s

// The low 32 bits of the index are those of a case.
// CHECK: false
func.func @pick(%index: index) -> i1 {
  %is_one = scf.index_switch %index -> i1
  case 1 {
    %yes = arith.constant true
    scf.yield %yes : i1
  }
  default {
    %no = arith.constant false
    scf.yield %no : i1
  }
  return %is_one : i1
}
