// RUN: irlab-opt %s --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// RUN: irlab-opt %s --allow-unregistered-dialect --mlir-print-local-scope | irlab-opt --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// Numbers, strings, containers, symbols and the attributes of unknown dialects.

// CHECK: {a = [1, 1 : i32, -1 : i8, 255 : ui8, -16 : si8, true, 1 : ui1, 0 : i0, 7 : index]}
"t.op"() {a = [1, 1 : i32, 255 : i8, 255 : ui8, -0x10 : si8, 1 : i1, 1 : ui1, 0 : i0, 7 : index]} : () -> ()

// CHECK: {a = [-1, -170141183460469231731687303715884105728 : i128]}
"t.op"() {a = [18446744073709551615, -170141183460469231731687303715884105728 : i128]} : () -> ()

// CHECK: {a = [1.000000e+00, 1.000000e-01 : f32, 0.123456784 : f32, 0x7FF0000000000000 : f64, 0x4CEB79A3 : f32, 0x7FC00 : tf32]}
"t.op"() {a = [1., 0.1 : f32, 1.2345678e-01 : f32, 1.0e999, 123456789.0 : f32, 0x7FC00 : tf32]} : () -> ()

// CHECK: {a = [0.100000000000000005551 : f80, 9.999880e-321, 0x7F : f8E4M3FN, 4.000000e+00 : f8E8M0FNU, 6.000000e+00 : f4E2M1FN]}
"t.op"() {a = [0.1 : f80, 1.0e-320, 500.0 : f8E4M3FN, 3.0 : f8E8M0FNU, 100.0 : f4E2M1FN]} : () -> ()

// CHECK: {a = ["\0A\09\22\\\FF\C3\A9", "typed" : i32, "untyped"]}
"t.op"() {a = ["\n\t\"\\\FFé", "typed" : i32, "untyped" : none]} : () -> ()

// CHECK: {a = {"a b", i32 = f32, m = [unit, {}, []], z}}
"t.op"() {a = {z, "a b" = unit, "m" = [unit, {}, []], i32 = f32}} : () -> ()

// CHECK: {a = [@a, @a::@"b c"::@d, @"0"]}
"t.op"() {a = [@a, @a::@"b c"::@d, @"0"]} : () -> ()

// CHECK: {a = [array<i8>, array<i1: true, false>, array<i8: -1>, array<ui8: 255>, array<f16: 1.000000e+00, 0x7C00>]}
"t.op"() {a = [array<i8>, array<i1: true, false>, array<i8: 255>, array<ui8: 255>, array<f16: 1.0, 0x7C00>]} : () -> ()

// CHECK: {a = [strided<[]>, strided<[?, -1, 16], offset: ?>]}
"t.op"() {a = [strided<[]>, strided<[?, -1, 0x10], offset: ?>]} : () -> ()

// CHECK: {a = [distinct[0]<1 : i64>, distinct[1]<>, distinct[0]<1 : i64>, distinct[2]<1 : i64>]}
"t.op"() {a = [distinct[5]<1>, distinct[3]<unit>, distinct[5]<1>, distinct[9]<1>]} : () -> ()

// CHECK: {a = [#t.a, #t.b, #t<"c"> : i8, #t.d<{x = [1]}>, #t<e f>]}
"t.op"() {a = [#t.a, #t<b>, #t<"c"> : i8, #t.d<{x = [1]}> : none, #t<e f>]} : () -> ()
