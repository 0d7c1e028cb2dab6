// RUN: irlab-opt %s --convert-vector-to-scf --expand-strided-metadata --lower-affine --convert-scf-to-cf \
// RUN:   --convert-to-llvm    --reconcile-unrealized-casts | FileCheck %s
// Under `mlir-runner --entry-point-result=void`, with `mlir_c_runner_utils`, the lowered program prints what
// the comment after each `vector.print` says.

// CHECK-NOT: {{ (arith|builtin|cf|func|memref|scf|vector)\.[a-z]}}
// CHECK: llvm.func @main()
// CHECK-NOT: {{ (arith|builtin|cf|func|memref|scf|vector)\.[a-z]}}
memref.global @grid : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant -1 : i32
  %grid = memref.get_global @grid : memref<2x3xi32>
  %turned = vector.transfer_read %grid[%c0, %c1], %pad {permutation_map = affine_map<(i, j) -> (j, i)>}
    : memref<2x3xi32>, vector<3x2xi32>
  vector.print %turned : vector<3x2xi32> // ( ( 2, 5 ), ( 3, 6 ), ( -1, -1 ) )

  %column = memref.subview %grid[0, 2] [2, 1] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[3], offset: 2>>
  %strided = vector.transfer_read %column[%c0], %pad : memref<2xi32, strided<[3], offset: 2>>, vector<2xi32>
  vector.print %strided : vector<2xi32> // ( 3, 6 )
  %backwards = arith.constant dense<[1, 0]> : vector<2xi8>
  %both = vector.constant_mask [2] : vector<2xi1>
  %gathered = vector.gather %column[%c0][%backwards], %both, %strided
    : memref<2xi32, strided<[3], offset: 2>>, vector<2xi8>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  vector.print %gathered : vector<2xi32> // ( 6, 3 )

  %weights = arith.constant dense<[1, 10, 100]> : vector<3xi32>
  %product = vector.contract {
    indexing_maps = [affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
    iterator_types = ["parallel", "reduction"]
  } %turned, %weights, %gathered : vector<3x2xi32>, vector<3xi32> into vector<2xi32>
  vector.print %product : vector<2xi32> // ( -62, -32 )

  %first = vector.create_mask %c1 : vector<2xi1>
  %least = vector.mask %first { vector.reduction <minsi>, %gathered : vector<2xi32> into i32 } : vector<2xi1> -> i32
  vector.print %least : i32 // 6
  %kept = vector.mask %first, %product {
    vector.transfer_read %grid[%c1, %c0], %pad : memref<2x3xi32>, vector<2xi32>
  } : vector<2xi1> -> vector<2xi32>
  vector.print %kept : vector<2xi32> // ( 4, -32 )

  %lone = vector.transfer_read %grid[%c1, %c1], %pad : memref<2x3xi32>, vector<i32>
  vector.print %lone : vector<i32> // ( 5 )

  %rows = memref.alloca() : memref<2xvector<2xi32>>
  vector.transfer_write %turned, %rows[%c0] : vector<3x2xi32>, memref<2xvector<2xi32>>
  %row = vector.load %rows[%c1] : memref<2xvector<2xi32>>, vector<2xi32>
  vector.print %row : vector<2xi32> // ( 3, 6 )

  // A memref has a byte for each `i1`, and a vector a bit.
  %bits = memref.alloca() : memref<2xi1>
  vector.store %both, %bits[%c0] : memref<2xi1>, vector<2xi1>
  %second = memref.load %bits[%c1] : memref<2xi1>
  vector.print %second : i1 // 1
  return
}
