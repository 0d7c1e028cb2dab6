// The file is its own patterns.
// RUN: irlab-opt %s --allow-unregistered-dialect --patterns=%s --apply-patterns | FileCheck %s

pdl.pattern @rename : benefit(1) {
  %values = operands
  %types = types
  %root = operation "t.old"(%values : !pdl.range<value>) -> (%types : !pdl.range<type>)
  rewrite {
    %twice = range %values, %values : !pdl.range<value>, !pdl.range<value>
    %new = operation "t.new"(%twice : !pdl.range<value>)
    replace %root with %new
  }
}

// CHECK: %0 = "t.new"(%arg0, %arg0) : (i32, i32) -> f32
// CHECK-NEXT: return %0
func.func @f(%x: i32) -> f32 {
  %y = "t.old"(%x) : (i32) -> f32
  return %y : f32
}
