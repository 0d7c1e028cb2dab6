// RUN: irlab-opt %s @%S/pipeline.txt 2>&1 | FileCheck %s
// RUN: irlab-opt %s --dump-pass-pipeline --affine-scalrep 2>&1 | FileCheck %s --check-prefix=FLAG

// FLAG:      func.func(
// FLAG-NEXT:   affine-scalrep

// CHECK:      Pass Manager with 2 passes:
// CHECK-NEXT: builtin.module(
// CHECK-NEXT:   func.func(
// CHECK-NEXT:     cse,
// CHECK-NEXT:     canonicalize{ max-iterations=3 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=false}
// CHECK-NEXT:   ),
// CHECK-NEXT:   symbol-dce
// CHECK-NEXT: )
// CHECK-NOT:  @unused
func.func private @unused()
