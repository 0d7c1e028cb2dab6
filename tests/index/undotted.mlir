// RUN: irlab-opt %s --allow-unregistered-dialect | FileCheck %s
// A name without a dot belongs to no dialect.

// CHECK: "index"(%idx1) : (index) -> ()
%one = index.constant 1
"index"(%one) : (index) -> ()
