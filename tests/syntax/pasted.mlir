// RUN: irlab-opt %s | FileCheck %s

// CHECK: func.func private @"a b"() attributes {kept = "\C2\A0\E2\80\9C", quoted = "x\0A"}
// CHECK: func.func @f() {
// CHECK-NEXT: return
```mlir
$ mlir-opt in.mlir \
    --cse
func.func private @“a b”() attributes {kept = " “", quoted = “x\n”}
[1;31mfunc.func[0m @f() {​
  “func.return”() : () -> ()
}
```
