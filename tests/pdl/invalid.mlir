// RUN: irlab-opt %s --split-input-file --verify-diagnostics

pdl.pattern : benefit(1) {
  // expected-error @+1 {{expected a bindable user}}
  %idle = type
  %root = operation "a.b"
  rewrite %root { erase %root }
}

// -----

// expected-error @+1 {{connected component}}
pdl.pattern : benefit(1) {
  %root = operation "a.b"
  // expected-note @+1 {{no value joins this}}
  %other = operation "a.c"
  rewrite %root { erase %other }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "a.b"
  rewrite %root {
    // expected-error @+1 {{those of `ub.poison` follow from nothing}}
    %new = operation "ub.poison"
  }
}
