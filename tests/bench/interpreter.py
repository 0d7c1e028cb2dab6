#!/usr/bin/env python3
"""Time the interpreter on a 256 x 256 matmul, beside lowering it with mlir-opt and running it with mlir-runner.

    interpreter.py 'target/release/irlab-opt' 'node dist/package/cli.js'

Each figure is the best of three runs of whole processes. All commands must give the same bits.
"""

import subprocess
import sys
import time

MATRIX = "memref<256x256xf32>"
LOOPS = f"""
  scf.for %i = %zero to %size step %one {{
    scf.for %j = %zero to %size step %one {{
      scf.for %k = %zero to %size step %one {{
        %x = memref.load %a[%i, %k] : {MATRIX}
        %y = memref.load %a[%k, %j] : {MATRIX}
        %old = memref.load %c[%i, %j] : {MATRIX}
        %product = arith.mulf %x, %y : f32
        %new = arith.addf %old, %product : f32
        memref.store %new, %c[%i, %j] : {MATRIX}
      }}
    }}
  }}"""
NAMED = f"linalg.matmul ins(%a, %a : {MATRIX}, {MATRIX}) outs(%c : {MATRIX})"
LOWER = "--convert-linalg-to-loops --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts"


def program(product):
    """Multiplies, and returns the bits of the sum of all elements."""
    return f"""func.func @main() -> i32 {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %size = arith.constant 256 : index
  %nothing = arith.constant 0.0 : f32
  %scale = arith.constant 0.013 : f32
  %a = memref.alloc() : {MATRIX}
  %c = memref.alloc() : {MATRIX}
  linalg.map outs(%a : {MATRIX}) (%old: f32) {{
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %mixed = arith.xori %i, %j : index
    %int = arith.index_cast %mixed : index to i32
    %float = arith.sitofp %int : i32 to f32
    %scaled = arith.mulf %float, %scale : f32
    linalg.yield %scaled : f32
  }}
  linalg.fill ins(%nothing : f32) outs(%c : {MATRIX})
  {product}
  %total = memref.alloca() : memref<f32>
  memref.store %nothing, %total[] : memref<f32>
  linalg.reduce {{ arith.addf }} ins(%c : {MATRIX}) outs(%total : memref<f32>) dimensions = [0, 1]
  memref.dealloc %a : {MATRIX}
  memref.dealloc %c : {MATRIX}
  %sum = memref.load %total[] : memref<f32>
  %bits = arith.bitcast %sum : f32 to i32
  return %bits : i32
}}"""


def measure(command, text):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        done = subprocess.run(command, shell=True, input=text, capture_output=True, text=True, check=True)
        times.append(time.perf_counter() - start)
    return min(times), done.stdout.split()[0]


reference, wanted = measure(f"mlir-opt-22 {LOWER} | mlir-runner-22 --entry-point-result=i32", program(LOOPS))
print(f"{reference:6.2f} s         mlir-opt | mlir-runner")
for command in sys.argv[1:]:
    for name, product in [("scf loops", LOOPS), ("linalg.matmul", NAMED)]:
        seconds, bits = measure(f"{command} --run", program(product))
        print(f"{seconds:6.2f} s {seconds / reference:5.1f} x  {command}, {name}")
        if bits != wanted:
            sys.exit(f"it gives the bits {bits}, and mlir-runner {wanted}")
