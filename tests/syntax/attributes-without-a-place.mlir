// RUN: irlab-opt %s | FileCheck %s

// Where the short or custom form has no place for an attribute, a longer one is printed.
// CHECK: linalg.yield %{{.*}} {acme.on_yield}
// CHECK: vector.yield {acme.on_mask_end}
// CHECK: "affine.dma_wait"{{.*}}acme.on_wait
func.func @f(%m: memref<4xf32>, %v: vector<4xf32>, %mask: vector<4xi1>, %tag: memref<1xi32>, %n: index) {
  linalg.map ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) (%x: f32, %old: f32) {
    %y = arith.negf %x : f32
    linalg.yield %y {acme.on_yield} : f32
  }
  "vector.mask"(%mask) ({
    vector.transfer_write %v, %m[%n] : vector<4xf32>, memref<4xf32>
    vector.yield {acme.on_mask_end}
  }) : (vector<4xi1>) -> ()
  "affine.dma_wait"(%tag, %n) {tag_map = affine_map<() -> (0)>, acme.on_wait} : (memref<1xi32>, index) -> ()
  return
}
