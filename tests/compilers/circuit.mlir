// RUN: irlab-opt %s --irdl-file=%S/circuit.irdl --patterns=%S/circuit.pdll --canonicalize | FileCheck %s
// RUN: irlab-opt %s --irdl-file=%S/circuit.irdl --run | FileCheck %s --check-prefix=PRINTS
// RUN: irlab-opt %s --irdl-file=%S/circuit.irdl --lower-by-meaning --canonicalize --convert-elementwise-to-linalg --one-shot-bufferize=bufferize-function-boundaries --test-lower-to-llvm > %t
// RUN: irlab-opt %t --run | FileCheck %s --check-prefix=PRINTS

// CHECK:      %0 = circuit.ground : !circuit.state<4 amplitudes>
// CHECK-NEXT: %1 = circuit.hadamard %0[0] :
// CHECK-NEXT: %2 = circuit.flip %1[1] if 0 named "pair" :
// CHECK-NEXT: %3 = circuit.flip %2[0] :
// CHECK-NEXT: circuit.chances %3

// PRINTS:      {{^0$}}
// PRINTS-NEXT: 0.5
// PRINTS-NEXT: 0.5
// PRINTS-NEXT: {{^0$}}
!two = !circuit.state<4 amplitudes>
func.func @main() {
  %0 = circuit.ground : !two
  %1 = circuit.hadamard %0[1] : !two
  %2 = circuit.hadamard %1[1] : !two
  %3 = circuit.hadamard %2[0] : !two
  %4 = circuit.flip %3[1] named "pair" if 0 : !two
  %5 = circuit.flip %4[0] : !two
  circuit.chances %5 : !two
  return
}
