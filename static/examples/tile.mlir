// The schedule below cuts the matmul into tiles.
// Change their sizes, and compare the cache misses
// under "Costs" in the view "Run".
func.func @matmul(%a: memref<24x24xf32>, %b: memref<24x24xf32>, %c: memref<24x24xf32>) {
  linalg.matmul ins(%a, %b : memref<24x24xf32>, memref<24x24xf32>)
                outs(%c : memref<24x24xf32>)
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %i, %j, %k = transform.structured.tile_using_for %matmul tile_sizes [8, 8, 8]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
