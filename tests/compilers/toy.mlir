// RUN: irlab-opt %s --irdl-file=%S/../../static/examples/toy.irdl --patterns=%S/../../static/examples/toy.pdll --inline --infer-shapes --canonicalize --cse > %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=tensor<*
// RUN: irlab-opt %s --irdl-file=%S/../../static/examples/toy.irdl --run | FileCheck %s --check-prefix=PRINTS
// RUN: irlab-opt %s --irdl-file=%S/../../static/examples/toy.irdl --lower-by-meaning --run | FileCheck %s --check-prefix=PRINTS
// RUN: irlab-opt %t --irdl-file=%S/../../static/examples/toy.irdl --lower-by-meaning --check-meaning 2>&1 | FileCheck %s --check-prefix=CIRCULAR
// RUN: irlab-opt %t --irdl-file=%S/../../static/examples/toy.irdl --lower-by-meaning --canonicalize --convert-elementwise-to-linalg --one-shot-bufferize=bufferize-function-boundaries --test-lower-to-llvm \
// RUN:   | irlab-opt --run | FileCheck %s --check-prefix=PRINTS

// CHECK-NOT:  @flipped_square
// CHECK:      toy.func @main() {
// CHECK-NEXT:   %0 = toy.constant dense<{{.*}}> : tensor<2x2xf64>
// CHECK-NEXT:   %1 = toy.transpose(%0 : tensor<2x2xf64>) to tensor<2x2xf64>
// CHECK-NEXT:   %2 = toy.mul %1, %1 : tensor<2x2xf64>
// CHECK-NEXT:   %3 = toy.add %2, %0 : tensor<2x2xf64>
// CHECK-NEXT:   toy.print %3
// CHECK-NEXT:   %4 = toy.reshape(%3 : tensor<2x2xf64>) to tensor<4xf64>

// PRINTS:      2, 11
// PRINTS-NEXT: 7, 20
// PRINTS-NEXT: 2, 11, 7, 20

// CIRCULAR: no independent check
toy.func private @flipped_square(%x: tensor<*xf64>) -> tensor<*xf64> {
  %0 = toy.transpose(%x : tensor<*xf64>) to tensor<*xf64>
  %1 = toy.mul %0, %0 : tensor<*xf64>
  toy.return %1 : tensor<*xf64>
}

toy.func @main() {
  %0 = toy.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf64>
  %1 = toy.reshape(%0 : tensor<4xf64>) to tensor<2x2xf64>
  %2 = toy.generic_call @flipped_square(%1) : (tensor<2x2xf64>) -> tensor<*xf64>
  %3 = toy.add %2, %1 : (tensor<*xf64>, tensor<2x2xf64>) -> tensor<2x2xf64>
  toy.print %3 : tensor<2x2xf64>
  %4 = toy.reshape(%3 : tensor<2x2xf64>) to tensor<4xf64>
  toy.print %4 : tensor<4xf64>
  toy.return
}
