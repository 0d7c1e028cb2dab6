#!/usr/bin/env python3
"""Time the long routes: StableHLO to `linalg`, and tensors to LLVM IR.

    routes.py 'target/release/irlab-opt' 'node dist/package/cli.js'

mlir-opt has no StableHLO, so the first route has no reference. That of the second is mlir-opt
piped into mlir-translate. Each figure is the best of three runs.
"""

import os
import shlex
import sys
import tempfile
from pathlib import Path

from commands import REFERENCE, best, measure, write
from inputs import layers, tensors

TRANSLATE = os.environ.get("MLIR_TRANSLATE", "mlir-translate-22")
TENSORS_TO_LLVM = (
    "--one-shot-bufferize=bufferize-function-boundaries --buffer-deallocation-pipeline "
    "--convert-bufferization-to-memref --convert-linalg-to-loops --expand-strided-metadata --lower-affine "
    "--convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts"
)
PIPED = f'{REFERENCE} {TENSORS_TO_LLVM} "$0" | {TRANSLATE} --mlir-to-llvmir'

ROUTES = {
    "StableHLO to linalg": (layers, "--stablehlo-legalize-to-linalg", None),
    "tensors to LLVM IR": (tensors, f"{TENSORS_TO_LLVM} --mlir-to-llvmir", f"sh -c {shlex.quote(PIPED)}"),
}


def seconds(command, source):
    result = best([measure(command, source, source.with_suffix(".out")) for _ in range(3)])
    if not result:
        sys.exit(f"this fails: {command} {source}")
    return result[0]


with tempfile.TemporaryDirectory() as folder:
    for name, (generate, flags, reference) in ROUTES.items():
        small, large = (write(Path(folder), generate, size, seed=1) for size in (5, 50))
        theirs = reference and seconds(reference, large)
        for command in sys.argv[1:]:
            ours, tenth = (seconds(f"{command} {flags}", source) for source in (large, small))
            beside = f", {theirs / ours:.1f} times as fast as the reference" if theirs else ""
            size = f"{large.stat().st_size / 1e6:.1f} MB"
            print(f"{name}, {size}, {command}: {ours:.2f} s, {ours / tenth:.1f} times that of a tenth{beside}")
