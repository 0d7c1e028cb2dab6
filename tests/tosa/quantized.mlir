// RUN: irlab-opt %s --run | FileCheck %s

// A quantized tensor runs as the integers that store it.
// CHECK: dense<[0, 7]> : tensor<2xi8>
!q = !quant.uniform<i8:f32, 0.5>
func.func @main() -> tensor<2xi8> {
  %x = "tosa.const"() {values = dense<[-3, 7]> : tensor<2xi8>} : () -> tensor<2x!q>
  %relu = tosa.clamp %x {min_val = 0 : i8, max_val = 127 : i8} : (tensor<2x!q>) -> tensor<2x!q>
  %0 = quant.scast %relu : tensor<2x!q> to tensor<2xi8>
  return %0 : tensor<2xi8>
}
