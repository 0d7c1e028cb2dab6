// RUN: irlab-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @+1 {{one must be an index}}
  %0 = index.castu %a : i32 to i64
  return
}
