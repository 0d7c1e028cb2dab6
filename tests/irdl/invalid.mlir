// RUN: irlab-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{only lowercase letters}}
irdl.dialect @Loud

// -----

irdl.dialect @d {
  // expected-error @+1 {{the name `x` twice}}
  irdl.operation @op {
    %any = irdl.any
    irdl.operands(x: %any)
    irdl.results(x: %any)
  }
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{at most one `irdl.parameters`}}
  irdl.type @t {
    irdl.parameters()
    // expected-note @+1 {{the second}}
    irdl.parameters()
  }
}

// -----

irdl.dialect @d {
  irdl.type @t {
    // expected-error @+1 {{does not refer to a type or attribute definition}}
    %0 = irdl.base @d::@missing
  }
}
