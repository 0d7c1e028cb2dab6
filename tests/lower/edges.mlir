// RUN: irlab-opt %s --lower-affine --convert-to-llvm --reconcile-unrealized-casts | FileCheck %s

// The dividend is never negated, since the smallest one cannot be.
// CHECK-LABEL: @affine_ceiling
// CHECK: %[[ONE:.*]] = llvm.mlir.constant(1 : index)
// CHECK-NEXT: %[[POSITIVE:.*]] = llvm.icmp "sgt" %arg0
// CHECK-NEXT: %[[LESS:.*]] = llvm.sub %arg0, %[[ONE]]
// CHECK-NEXT: %[[DIVIDEND:.*]] = llvm.select %[[POSITIVE]], %[[LESS]], %arg0
// CHECK-NEXT: %[[Q:.*]] = llvm.sdiv %[[DIVIDEND]]
// CHECK-NEXT: %[[MORE:.*]] = llvm.add %[[Q]], %[[ONE]]
// CHECK-NEXT: llvm.select %[[POSITIVE]], %[[MORE]], %[[Q]]
func.func @affine_ceiling(%x: index) -> index {
  %q = affine.apply affine_map<(d) -> (d ceildiv 4)>(%x)
  return %q : index
}

// A division of 1 - n would trap for n = 1 - 2^63 and m = -1.
// CHECK-LABEL: @index_floor
// CHECK-NOT: llvm.sdiv
// CHECK: llvm.sdiv %arg0, %arg1
// CHECK-NOT: llvm.sdiv
func.func @index_floor(%n: index, %m: index) -> index {
  %q = index.floordivs %n, %m
  return %q : index
}

// CHECK-LABEL: @strides
// CHECK: llvm.mul {{.*}} overflow<nsw> :
// CHECK: llvm.getelementptr inbounds %
// CHECK: llvm.mul {{.*}} overflow<nsw> :
// CHECK: llvm.getelementptr inbounds %
// CHECK: llvm.mul {{.*}} overflow<nsw, nuw> :
// CHECK: llvm.getelementptr inbounds|nuw %
func.func @strides(%back: memref<4xi32, strided<[-1], offset: 3>>, %any: memref<4xi32, strided<[?]>>,
                   %dense: memref<?x?xi32>, %i: index) {
  %x = memref.load %back[%i] : memref<4xi32, strided<[-1], offset: 3>>
  memref.store %x, %any[%i] : memref<4xi32, strided<[?]>>
  memref.store %x, %dense[%i, %i] : memref<?x?xi32>
  return
}

// LLVM's powi gives 0 for 2^-140, and takes only an `i32`.
// CHECK-LABEL: @powers
// CHECK: %[[N:.*]] = llvm.sitofp %arg1 : i32 to f64
// CHECK-NEXT: llvm.intr.pow(%{{.*}}, %[[N]])
// CHECK: llvm.intr.copysign(%{{.*}}, %arg0)
// CHECK: llvm.intr.powi(%arg0, %arg1) {fastmathFlags = #llvm.fastmath<afn>}
// CHECK: llvm.sitofp %arg3 : vector<2xi64> to vector<2xf64>
func.func @powers(%x: f32, %n: i32, %v: vector<2xf64>, %w: vector<2xi64>) {
  %exact = math.fpowi %x, %n : f32, i32
  %rough = math.fpowi %x, %n fastmath<afn> : f32, i32
  %lanes = math.fpowi %v, %w : vector<2xf64>, vector<2xi64>
  return
}

// CHECK-LABEL: @rounds_once
// CHECK: llvm.intr.fma(
func.func @rounds_once(%v: vector<2xf32>) -> vector<2xf32> {
  %r = vector.fma %v, %v, %v : vector<2xf32>
  return %r : vector<2xf32>
}
