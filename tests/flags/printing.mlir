// RUN: irlab-opt %s --mlir-print-value-users --verify-roundtrip | FileCheck %s --check-prefix=USERS
// RUN: irlab-opt %s --mlir-print-unique-ssa-ids | FileCheck %s --check-prefix=UNIQUE
// RUN: irlab-opt %s --mlir-use-nameloc-as-prefix | FileCheck %s --check-prefix=NAMES
// RUN: irlab-opt %s --mlir-print-skip-regions | FileCheck %s --check-prefix=SKIP
// RUN: irlab-opt %s --mlir-print-elementsattrs-with-hex-if-larger=2 | FileCheck %s --check-prefix=HEX
// RUN: irlab-opt %s --mlir-elide-resource-strings-if-larger=14 | FileCheck %s --check-prefix=SHORT

// USERS:      // %arg0 is used by %2
// USERS-NEXT: // %arg1 is unused
// USERS-NEXT: %2 = arith.addi %arg0, %arg0 : i32 // users: %4, %3
// USERS-NEXT: %3 = arith.muli %2, %2 : i32 // user: %4
// USERS-NEXT: return %2, %3 : i32, i32 // id: %4
// UNIQUE:     @first(%arg1: i32, %arg2: i32)
// UNIQUE:     @second(%arg0: i32)
// NAMES:      @first(%side_a: i32, %arg1: i32)
// NAMES-NEXT: %_2x = arith.addi %side_a, %side_a
// NAMES-NEXT: %_2x_0 = arith.muli
// SKIP:       module {...}
// SKIP-NOT:   func
func.func @first(%a: i32 loc("side a"), %b: i32) -> (i32, i32) {
  %0 = arith.addi %a, %a : i32 loc("2x")
  %1 = arith.muli %0, %0 : i32 loc(fused["file":1:1, "2x"])
  return %0, %1 : i32, i32
}

// HEX:       dense<[1, 2]>
// HEX:       dense<"0x010203">
// SHORT:     {-#
// SHORT-NOT: long
// SHORT:     short: "0x0100000007"
func.func @second(%a: i32) {
  %0 = arith.constant dense<[1, 2]> : tensor<2xi8>
  %1 = arith.constant dense<[1, 2, 3]> : tensor<3xi8>
  %2 = arith.constant dense_resource<long> : tensor<2xi8>
  %3 = arith.constant dense_resource<short> : tensor<1xi8>
  return
}

{-# dialect_resources: { builtin: { long: "0x010000000708", short: "0x0100000007" } } #-}
