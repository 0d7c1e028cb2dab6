// RUN: irlab-opt %s --ownership-based-buffer-deallocation --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @freed_already(%m: memref<2xi8>) {
  // expected-error @+1 {{frees a buffer}}
  memref.dealloc %m : memref<2xi8>
  return
}

// -----

func.func @unknown_user(%m: memref<2xi8>) {
  // expected-error @+1 {{may keep or free a buffer}}
  "demo.take"(%m) : (memref<2xi8>) -> ()
  return
}

// -----

// expected-error @+1 {{only structured control-flow loops}}
func.func @spin() {
  cf.br ^again
^again:
  cf.br ^again
}
