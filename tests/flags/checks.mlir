// RUN: irlab-opt %s --cse --file-check
// RUN: not irlab-opt %s --file-check 2>&1 | FileCheck %s --check-prefix=FAILS
// RUN: irlab-opt %s --cse --write-checks > %t
// RUN: irlab-opt %t --cse --file-check
// RUN: not irlab-opt %t --file-check
// RUN: irlab-opt %s --cse --write-checks=NEW > %t
// RUN: irlab-opt %t --cse --file-check=NEW
// RUN: irlab-opt %t --cse --file-check

// FAILS: :[[@LINE+4]]:4: error: this `{{CHECK}}-NEXT` is not on the line after the previous match
// FAILS: note: it is found on line {{.*}} of the output: `return %cst, %cst_0

// CHECK:      %[[ONCE:.*]] = arith.constant
// CHECK-NEXT: return %[[ONCE]], %[[ONCE]]
func.func @f() -> (tensor<1x2xi8>, tensor<1x2xi8>) attributes {map = affine_map<(i) -> (i + 1)>} {
  %a = arith.constant dense<[[1, 2]]> : tensor<1x2xi8>
  %b = arith.constant dense<[[1, 2]]> : tensor<1x2xi8>
  return %a, %b : tensor<1x2xi8>, tensor<1x2xi8>
}
