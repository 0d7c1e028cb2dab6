// RUN: irlab-opt %s --split-input-file --verify-diagnostics --canonicalize | FileCheck %s

// CHECK-LABEL: @types
// CHECK-SAME: !quant.uniform<u4<1:14>:f16, 2.500000e-01:3>
// CHECK-SAME: !quant.uniform<i8:f32:1, {5.000000e-01,2.000000e+00:-1}>
// CHECK-SAME: !quant.uniform<i8:f32:{0:2}, {{[{][{]}}1.000000e+00}, {4.000000e+00:7}}>
// CHECK-SAME: !quant.any<i16>
// CHECK-SAME: !quant.calibrated<f32<-1.000000e+00:3.000000e+00>>
func.func private @types(!quant.uniform<u4<1:14>:f16, 0.25:3>, !quant.uniform<i8<-128:127>:f32:1, {0.5:0, 2.0:-1}>,
                         !quant.uniform<i8:f32:{0:2}, {{1.0}, {4.0:7}}>, !quant.any<i16>, !quant.calibrated<f32<-1.0:3.0>>)

// CHECK-LABEL: @there_and_back
// CHECK-NEXT: return %arg0
!q = !quant.uniform<i8:f32, 0.5>
func.func @there_and_back(%x: tensor<2xi8>) -> tensor<2xi8> {
  %0 = quant.scast %x : tensor<2xi8> to tensor<2x!q>
  %1 = quant.dcast %0 : tensor<2x!q> to tensor<2xf32>
  %2 = quant.qcast %1 : tensor<2xf32> to tensor<2x!q>
  %3 = quant.scast %2 : tensor<2x!q> to tensor<2xi8>
  return %3 : tensor<2xi8>
}

// -----

func.func @f(%x: tensor<3xf32>) {
  // expected-error @+1 {{has 2 scales for a dimension of size 3}}
  %0 = quant.qcast %x : tensor<3xf32> to tensor<3x!quant.uniform<i8:f32:0, {1.0, 2.0}>>
  // expected-error @+1 {{needs the expressed type}}
  %1 = quant.qcast %x : tensor<3xf32> to tensor<3x!quant.uniform<i8:f16, 1.0>>
  return
}

// -----

// expected-error @+1 {{illegal storage min and storage max}}
func.func private @f(!quant.uniform<i4<-9:7>:f32, 1.0>)
