// RUN: irlab-opt %s --scf-for-to-while --scf-forall-to-for | FileCheck %s
// RUN: irlab-opt %s --scf-forall-to-parallel | FileCheck %s --check-prefix=PARALLEL

// CHECK-LABEL: @count
// CHECK-NEXT: %[[R:.*]]:2 = scf.while
// CHECK-NEXT: arith.cmpi ult
// CHECK: return %[[R]]#1
func.func @count(%a: i8, %b: i8, %step: i8) -> i8 {
  %sum = scf.for unsigned %i = %a to %b step %step iter_args(%s = %a) -> i8 : i8 {
    %next = arith.addi %s, %i : i8
    scf.yield %next : i8
  }
  return %sum : i8
}

// CHECK-LABEL: @grid
// CHECK: scf.for %[[I:.*]] = %{{.*}} to %arg1
// CHECK-NEXT: scf.for %[[J:.*]] = %{{.*}} to %c3
// CHECK-NEXT: memref.store %[[I]], %arg0[%[[I]], %[[J]]]
// PARALLEL: scf.parallel {{.*}} to (%arg1, %c3)
func.func @grid(%m: memref<?x3xindex>, %n: index) {
  scf.forall (%i, %j) in (%n, 3) {
    memref.store %i, %m[%i, %j] : memref<?x3xindex>
  }
  return
}
