// RUN: irlab-opt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-note @+1 {{defined here}}
    %j = affine.load %m[%i] : memref<4xindex>
  // expected-error @+1 {{cannot be used as a dimension}}
    affine.store %i, %m[%j] : memref<4xindex>
  }
  return
}

// -----

func.func @f() {
  // expected-note @+1 {{defined here}}
  affine.for %i = 0 to 4 {
  // expected-error @+1 {{cannot be used as a symbol}}
    affine.for %j = 0 to %i {}
  }
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @+1 {{the memref rank is 2}}
  %0 = affine.load %m[1] : memref<4x4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{positive signed integer}}
  affine.for %i = 0 to 4 step -1 {}
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{requires the prefix `min`}}
  affine.for %i = 0 to affine_map<()[n] -> (n, 4)>()[%n] {}
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{must produce one value}}
  %0 = "affine.apply"(%n) {map = affine_map<(i) -> (i, i)>} : (index) -> index
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{same elemental type}}
  %0 = affine.vector_load %m[0] : memref<4xf32>, vector<2xi32>
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @+1 {{cannot match the reduction `maxs`}}
  %0 = affine.parallel (%i) = (0) to (4) reduce ("maxs") -> i32 { affine.yield %x : i32 }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{must have an else block}}
  %0 = affine.if affine_set<()[n] : (n >= 0)>()[%n] -> f32 { affine.yield %x : f32 }
  return
}
