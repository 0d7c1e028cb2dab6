// RUN: irlab-opt %s --convert-vector-to-llvm | FileCheck %s

// CHECK-LABEL: @transpose(
// CHECK-COUNT-6: llvm.insertelement
// CHECK-NOT: vector.transpose
func.func @transpose(%v: vector<2x3xf32>) -> vector<3x2xf32> {
  %t = vector.transpose %v, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  return %t : vector<3x2xf32>
}

// The sum of lanes that are all -0.0 is -0.0, so that is where it starts.
// CHECK-LABEL: @masked_sum(
// CHECK: %[[START:.*]] = llvm.mlir.constant(-0.000000e+00 : f32)
// CHECK: "llvm.intr.vp.reduce.fadd"(%[[START]], %arg0, %arg1,
func.func @masked_sum(%v: vector<[4]xf32>, %m: vector<[4]xi1>) -> f32 {
  %s = vector.mask %m { vector.reduction <add>, %v : vector<[4]xf32> into f32 } : vector<[4]xi1> -> f32
  return %s : f32
}

// Only the first row is where the alignment was promised.
// CHECK-LABEL: @rows(
// CHECK: llvm.load %{{.*}} {alignment = 64 : i64} : !llvm.ptr -> vector<3xf32>
// CHECK: llvm.load %{{.*}} {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
func.func @rows(%m: memref<5x5xf32>, %i: index) -> vector<2x3xf32> {
  %v = vector.load %m[%i, %i] {alignment = 64} : memref<5x5xf32>, vector<2x3xf32>
  return %v : vector<2x3xf32>
}

// Each `i4` of a memref has a byte to itself.
// CHECK-LABEL: @narrow(
// CHECK: llvm.intr.masked.gather
// CHECK: llvm.zext %{{.*}} : vector<4xi4> to vector<4xi8>
// CHECK: llvm.extractelement
func.func @narrow(%m: memref<8xi4>, %i: index) -> i4 {
  %v = vector.load %m[%i] : memref<8xi4>, vector<4xi4>
  %e = vector.extract %v[%i] : i4 from vector<4xi4>
  return %e : i4
}

// CHECK-LABEL: @tail(
// CHECK: arith.subi %dim, %arg1
// CHECK: llvm.intr.stepvector : vector<[4]xi64>
// CHECK: %[[INSIDE:.*]] = arith.cmpi slt
// CHECK: llvm.intr.masked.store %arg2, %{{.*}}, %[[INSIDE]]
func.func @tail(%m: memref<?xf32>, %i: index, %v: vector<[4]xf32>) {
  vector.transfer_write %v, %m[%i] : vector<[4]xf32>, memref<?xf32>
  return
}

// CHECK-LABEL: @scalable_rows(
// CHECK: llvm.intr.vector.insert %{{.*}}[0] : vector<[2]xf32> into vector<[4]xf32>
// CHECK: llvm.intr.vector.insert %{{.*}}[2] : vector<[2]xf32> into vector<[4]xf32>
func.func @scalable_rows(%v: vector<2x[2]xf32>) -> vector<[4]xf32> {
  %r = vector.shape_cast %v : vector<2x[2]xf32> to vector<[4]xf32>
  return %r : vector<[4]xf32>
}

// CHECK-LABEL: @too_large(
// CHECK: vector.broadcast
func.func @too_large(%x: f32) -> vector<1000000x1000000xf32> {
  %r = vector.broadcast %x : f32 to vector<1000000x1000000xf32>
  return %r : vector<1000000x1000000xf32>
}

// CHECK-LABEL: @too_long(
// CHECK-COUNT-2: vector.broadcast
func.func @too_long(%x: f32, %column: vector<20000x1xf32>) -> (vector<4000000000xf32>, vector<20000x200000xf32>) {
  %row = vector.broadcast %x : f32 to vector<4000000000xf32>
  %square = vector.broadcast %column : vector<20000x1xf32> to vector<20000x200000xf32>
  return %row, %square : vector<4000000000xf32>, vector<20000x200000xf32>
}

// CHECK-LABEL: @too_many_lanes(
// CHECK-NEXT: vector.transpose
func.func @too_many_lanes(%v: vector<512x512xf32>) -> vector<512x512xf32> {
  %t = vector.transpose %v, [1, 0] : vector<512x512xf32> to vector<512x512xf32>
  return %t : vector<512x512xf32>
}
