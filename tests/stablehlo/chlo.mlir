// RUN: irlab-opt %s --run | FileCheck %s
// RUN: irlab-opt %s --chlo-legalize-to-stablehlo > %t
// RUN: FileCheck %s --check-prefix=GONE --implicit-check-not=chlo < %t
// RUN: irlab-opt %t --run | FileCheck %s

// GONE: stablehlo.atan2

// Each result is in millionths.
// CHECK: dense<[-995322, 520500, 999978]>
// CHECK: dense<[1995322, 479500, 22]>
// CHECK: dense<[-2000000, 500000, 3000000]>
// CHECK: dense<[-1443635, 481212, 1818446]>
// CHECK: dense<[-1107149, 463648, 1249046]>
// CHECK: dense<[3762196, 1127626, 10067662]>
func.func @main() -> (tensor<3xi32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) {
  %x = stablehlo.constant dense<[-2.0, 0.5, 3.0]> : tensor<3xf64>
  %erf = chlo.erf %x : tensor<3xf64> -> tensor<3xf64>
  %erfc = chlo.erfc %x : tensor<3xf64> -> tensor<3xf64>
  %back = chlo.erf_inv %erf : tensor<3xf64> -> tensor<3xf64>
  %asinh = chlo.asinh %x : tensor<3xf64> -> tensor<3xf64>
  %atan = chlo.atan %x : tensor<3xf64> -> tensor<3xf64>
  %cosh = chlo.cosh %x : tensor<3xf64> -> tensor<3xf64>
  %0 = call @millionths(%erf) : (tensor<3xf64>) -> tensor<3xi32>
  %1 = call @millionths(%erfc) : (tensor<3xf64>) -> tensor<3xi32>
  %2 = call @millionths(%back) : (tensor<3xf64>) -> tensor<3xi32>
  %3 = call @millionths(%asinh) : (tensor<3xf64>) -> tensor<3xi32>
  %4 = call @millionths(%atan) : (tensor<3xf64>) -> tensor<3xi32>
  %5 = call @millionths(%cosh) : (tensor<3xf64>) -> tensor<3xi32>
  return %0, %1, %2, %3, %4, %5 : tensor<3xi32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>
}

func.func private @millionths(%x: tensor<3xf64>) -> tensor<3xi32> {
  %million = stablehlo.constant dense<1.0e6> : tensor<3xf64>
  %scaled = stablehlo.multiply %x, %million : tensor<3xf64>
  %rounded = stablehlo.round_nearest_even %scaled : tensor<3xf64>
  %0 = stablehlo.convert %rounded : (tensor<3xf64>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}
