// RUN: irlab-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics
// Each error names its cause.

// expected-error @+1 {{integer bitwidth is limited to 16777215 bits}}
#a = i16777216

// -----

// expected-error @+1 {{invalid element type for complex}}
#a = complex<index>

// -----

// expected-error @+1 {{vector types must have positive constant sizes}}
#a = vector<2x0xi8>

// -----

// expected-error @+1 {{vector types must have positive constant sizes}}
#a = vector<?xi8>

// -----

// expected-error @+1 {{missing `]` closing scalable dimension}}
#a = vector<[2x2]xi8>

// -----

// expected-error @+1 {{invalid vector element type `complex<f32>`}}
#a = vector<2xcomplex<f32>>

// -----

// expected-error @+1 {{invalid tensor element type `none`}}
#a = tensor<2xnone>

// -----

// expected-error @+1 {{expected `x` in dimension list}}
#a = tensor<2f32>

// -----

// expected-error @+1 {{a dimension cannot be negative}}
#a = tensor<-1xf32>

// -----

// expected-error @+1 {{invalid dimension}}
#a = tensor<9223372036854775808xf32>

// -----

// expected-error @+1 {{cannot apply encoding to unranked tensor}}
#a = tensor<*xf32, 1>

// -----

// expected-error @+1 {{invalid memref element type `tensor<i8>`}}
#a = memref<2xtensor<i8>>

// -----

// expected-error @+1 {{invalid memref element type `!t.x`}}
#a = memref<*x!t.x>

// -----

// expected-error @+1 {{the memref has 1 dimension, but `strided<[1, 1]>` has 2}}
#a = memref<2xi8, strided<[1, 1]>>

// -----

// expected-error @+1 {{memref layout mismatch}}
#a = memref<2xi8, affine_map<(i, j) -> (i, j)>>

// -----

// expected-error @+1 {{cannot have a layout for unranked memref type}}
#a = memref<*xi8, strided<[]>>

// -----

// expected-error @+1 {{expected memory space to be last}}
#a = memref<2xi8, 1, strided<[1]>>

// -----

// expected-error @+1 {{multiple memory spaces}}
#a = memref<2xi8, 1, 2>

// -----

// expected-error @+1 {{unsupported memory space `[1]`}}
#a = memref<2xi8, [1]>

// -----

// expected-error @+1 {{unknown type `builtin.nothing` in dialect `builtin`}}
#a = !builtin.nothing

// -----

// expected-error @+1 {{unbalanced `(`}}
#a = !t.x<(]>

// -----

// expected-error @+1 {{invalid dialect namespace `a-b`}}
#a = !a-b.x
