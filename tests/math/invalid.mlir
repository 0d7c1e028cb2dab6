// RUN: irlab-opt %s --split-input-file --verify-diagnostics

func.func @f(%v: vector<2xf32>, %n: i32) {
  // expected-error @+1 {{requires the same shape}}
  %0 = math.fpowi %v, %n : vector<2xf32>, i32
  return
}
