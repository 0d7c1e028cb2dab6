// RUN: irlab-opt %s --split-input-file --verify-diagnostics

func.func @f(%v: vector<3xf32>) {
  // expected-error @+1 {{dimension mismatch}}
  %0 = vector.broadcast %v : vector<3xf32> to vector<2x6xf32>
  return
}

// -----

func.func @f(%v: vector<3xf32>) {
  // expected-error @+1 {{position from 0 to below 3}}
  %0 = vector.extract %v[3] : f32 from vector<3xf32>
  return
}

// -----

func.func @f(%v: vector<2x3xf32>) {
  // expected-error @+1 {{duplicate position index: 1}}
  %0 = vector.transpose %v, [1, 1] : vector<2x3xf32> to vector<3x3xf32>
  return
}

// -----

func.func @f(%v: vector<6xf32>) {
  // expected-error @+1 {{confined to [0, 6)}}
  %0 = vector.extract_strided_slice %v {offsets = [9223372036854775807], sizes = [2], strides = [1]} : vector<6xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<3xf32>) {
  // expected-error @+1 {{unsupported reduction type}}
  %0 = vector.reduction <or>, %v : vector<3xf32> into f32
  return
}

// -----

func.func @f(%v: vector<9000000000xf32>) {
  // expected-error @+1 {{at most 65536 elements}}
  vector.to_elements %v : vector<9000000000xf32>
  return
}

// -----

func.func @f(%v: vector<3xf32>, %k: vector<2xi1>) {
  // expected-error @+1 {{expected mask type to be}}
  %0 = vector.mask %k { vector.reduction <add>, %v : vector<3xf32> into f32 } : vector<2xi1> -> f32
  return
}

// -----

func.func @f(%v: vector<3xf32>, %m: memref<3xf32>, %i: index) {
  // expected-error @+1 {{should not have broadcast dimensions}}
  vector.transfer_write %v, %m[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<3xf32>, memref<3xf32>
  return
}
