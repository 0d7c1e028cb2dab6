#!/usr/bin/env python3
"""Time an mlir-opt-compatible command beside mlir-opt on the same inputs.

    commands.py 'target/release/irlab-opt'              every job
    commands.py 'node dist/package/cli.js' --only print jobs whose name contains "print"
    commands.py 'target/release/irlab-opt' --growth     time and memory at ten times the size
    commands.py --write DIR                             just write the inputs, for a profiler

Both commands run as whole processes, in turns; each figure is the best of --runs.
The reference runs with and without its threads, and the faster of the two counts.
A job counts only if both commands print the same text.
"""

import argparse
import math
import os
import random
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

REFERENCE = os.environ.get("MLIR_OPT", "mlir-opt-22")
TO_LLVM = (
    "--convert-scf-to-cf --convert-arith-to-llvm --finalize-memref-to-llvm "
    "--convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts"
)


def kernels(rng, size):
    """Many small loop nests over memrefs: what a lowering pipeline carries."""
    for n in range(3000 * size // 10):
        rows, cols = rng.randrange(8, 99), rng.randrange(8, 99)
        ty = f"memref<{rows}x{cols}xf32>"
        yield f"func.func @kernel{n}(%a: {ty}, %b: {ty}, %k: f32) -> f32 {{"
        for name, value in (("c0", 0), ("c1", 1), ("m", rows), ("n", cols)):
            yield f"  %{name} = arith.constant {value} : index"
        yield "  %one = arith.constant 1.0 : f32"
        yield "  %sum = scf.for %i = %c0 to %m step %c1 iter_args(%s = %k) -> (f32) {"
        yield "    %row = scf.for %j = %c0 to %n step %c1 iter_args(%t = %s) -> (f32) {"
        yield f"      %v0 = memref.load %a[%i, %j] : {ty}"
        yield f"      %v1 = memref.load %b[%i, %j] : {ty}"
        for v in range(2, 14):
            op = rng.choice(["addf", "mulf", "subf"])
            rhs = rng.choice([f"%v{rng.randrange(v)}", "%one", "%k"])
            yield f"      %v{v} = arith.{op} %v{v - 1}, {rhs} : f32"
        yield f"      memref.store %v13, %b[%i, %j] : {ty}"
        yield "      %next = arith.addf %t, %v13 : f32"
        yield "      scf.yield %next : f32\n    }\n    scf.yield %row : f32\n  }"
        yield "  return %sum : f32\n}"


def straight(rng, size):
    """One long block with constants to fold and repeats to merge: an unrolled loop."""
    yield "func.func @straight(%x: i32, %y: i32) -> i32 {"
    yield "  %v0 = arith.addi %x, %y : i32"
    steps = 30000 * size // 10
    for v in range(1, steps):
        yield f"  %a{v} = arith.constant {rng.randrange(1, 60)} : i32"
        yield f"  %b{v} = arith.muli %a{v}, %a{max(1, v - 1)} : i32"
        yield f"  %c{v} = arith.muli %{rng.choice('xy')}, %b{v} : i32"
        yield f"  %v{v} = arith.{'xori' if v % 2 else 'addi'} %v{v - 1}, %c{v} : i32"
    yield f"  return %v{steps - 1} : i32\n}}"


def branches(rng, size):
    """Functions of many blocks: dominance and block arguments."""
    for n in range(100 * size // 10):
        yield f"func.func @branches{n}(%x: i32) -> i32 {{\n  cf.br ^b0(%x : i32)"
        for b in range(200):
            yield f"^b{b}(%p{b}: i32):"
            yield f"  %q{b} = arith.muli %p{b}, %x : i32"
            yield f"  %c{b} = arith.cmpi slt, %q{b}, %x : i32"
            other = rng.randrange(201)
            yield f"  cf.cond_br %c{b}, ^b{b + 1}(%q{b} : i32), ^b{other}(%p{b} : i32)"
        yield "^b200(%r: i32):\n  return %r : i32\n}"


def weights(rng, size):
    """Dense float literals: a model exported with its parameters."""
    for n in range(10000 * size // 10):
        values = ", ".join(f"{rng.gauss(0, 1):.7e}" for _ in range(64))
        yield f"func.func @w{n}() -> tensor<64xf32> {{"
        yield f"  %0 = arith.constant dense<[{values}]> : tensor<64xf32>"
        yield "  return %0 : tensor<64xf32>\n}"


def foreign(rng, size):
    """Generic ops of a dialect that nobody registered, with attributes and locations."""
    ty = "tensor<8x128x768xbf16>"
    for n in range(100 * size // 10):
        yield f"func.func @layer{n}(%v0: {ty}) -> {ty} {{"
        for v in range(1, 400):
            op = rng.choice(["add", "dot", "reduce", "transpose"])
            attrs = f'{{dims = array<i64: {rng.randrange(4)}, 2>, layout = #ml.tiled<{v % 7}>}}'
            where = f'loc("layer{n}/{op}"("model.py":{rng.randrange(1, 900)}:8))'
            operands = f"%v{v - 1}, %v{rng.randrange(v)}"
            yield f'  %v{v} = "ml.{op}"({operands}) {attrs} : ({ty}, {ty}) -> {ty} {where}'
        yield f"  return %v399 : {ty}\n}}"


def scheduled(rng, size):
    """Layers of a convolution, a bias and a ReLU, each tiled, fused, and vectorized by one schedule."""
    op = "!transform.any_op"
    image, weights, bias, out = (f"tensor<{s}xf32>" for s in ("5x82x102x128", "3x3x128x128", "128", "5x80x100x128"))
    same = "affine_map<(n, y, x, c) -> (n, y, x, c)>"
    loops = '["parallel", "parallel", "parallel", "parallel"]'
    yield "module attributes {transform.with_named_sequence} {"
    for n in range(4 * size):
        yield f"""func.func @layer{n}(%image: {image}, %weights: {weights}, %bias: {bias}, %out: {out}) -> {out} {{
  %floor = arith.constant {rng.randrange(9)}.0 : f32
  %biased = linalg.broadcast ins(%bias : {bias}) outs(%out : {out}) dimensions = [0, 1, 2]
  %sum = linalg.conv_2d_nhwc_hwcf ins(%image, %weights : {image}, {weights}) outs(%biased : {out}) -> {out}
  %relu = linalg.generic {{indexing_maps = [{same}, {same}], iterator_types = {loops}}}
      ins(%sum : {out}) outs(%out : {out}) {{
  ^bb0(%in: f32, %old: f32):
    %max = arith.maxnumf %in, %floor : f32
    linalg.yield %max : f32
  }} -> {out}
  return %relu : {out}
}}"""
    two = f"({op}, {op})"
    yield f"""transform.named_sequence @__transform_main(%root: {op} {{transform.readonly}}) {{
  %all = transform.structured.match ops{{["func.func"]}} in %root : ({op}) -> {op}
  transform.foreach %all : {op} {{
  ^bb0(%f: {op}):
    %bias = transform.structured.match ops{{["linalg.broadcast"]}} in %f : ({op}) -> {op}
    %conv = transform.structured.match ops{{["linalg.conv_2d_nhwc_hwcf"]}} in %f : ({op}) -> {op}
    %relu = transform.structured.match ops{{["linalg.generic"]}} in %f : ({op}) -> {op}
    %tile, %loop = transform.structured.tile_using_forall %relu tile_sizes [1, 1, 5, 64] : ({op}) -> {two}
    %conv2, %loop2 = transform.structured.fuse_into_containing_op %conv into %loop : {two} -> {two}
    %bias2, %loop3 = transform.structured.fuse_into_containing_op %bias into %loop2 : {two} -> {two}
    %row, %inner:3 = transform.structured.tile_using_for %conv2 tile_sizes [0, 0, 0, 0, 1, 1, 1]
      : ({op}) -> ({op}, {op}, {op}, {op})
    %generic = transform.structured.generalize %row : ({op}) -> {op}
    transform.apply_patterns to %f {{
      transform.apply_patterns.linalg.fold_unit_extent_dims_via_reshapes
    }} : {op}
    %vectorized = transform.structured.vectorize_children_and_apply_patterns %f : ({op}) -> {op}
  }}
  transform.yield
}}
}}"""


JOBS = {
    "print-kernels": (kernels, ""),
    "print-straight": (straight, ""),
    "print-branches": (branches, ""),
    "print-weights": (weights, ""),
    "print-foreign": (foreign, "--allow-unregistered-dialect --mlir-print-debuginfo"),
    "rewrite-kernels": (kernels, "--canonicalize --cse"),
    "rewrite-straight": (straight, "--canonicalize --cse"),
    "rewrite-branches": (branches, "--canonicalize --cse"),
    "lower-kernels": (kernels, TO_LLVM),
    "schedule-layers": (scheduled, "--transform-interpreter --canonicalize --cse"),
}


def write(folder, generate, size, seed):
    path = Path(folder) / f"{generate.__name__}-{size}.mlir"
    if not path.exists():
        with path.open("w") as file:
            file.writelines(line + "\n" for line in generate(random.Random(seed), size))
    return path


def measure(command, source, output):
    """Seconds and peak MiB of one run, or None if it fails, prints nothing or takes two minutes."""
    with output.open("wb") as out:
        start = time.perf_counter()
        child = subprocess.Popen([*shlex.split(command), str(source)], stdout=out, stderr=subprocess.DEVNULL)
        watchdog = threading.Timer(120, child.kill)
        watchdog.start()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        watchdog.cancel()
    return None if status or not output.stat().st_size else (seconds, usage.ru_maxrss / 1024)


def best(results):
    return None if None in results else min(results)


def digest(path):
    return subprocess.check_output(["cksum"], stdin=path.open("rb"))


def beside_reference(args, folder, jobs):
    ours_out, theirs_out = Path(folder, "ours"), Path(folder, "theirs")
    print(f"{'job':17} {'MB':>5} {'ours s':>7} {'ref s':>7} {'speed-up':>9} {'ours MiB':>9} {'ref MiB':>8}")
    ratios, memory = [], 0
    for name, (generate, flags) in jobs.items():
        source = write(folder, generate, 10, args.seed)
        ours, theirs = [], []
        for _ in range(args.runs):
            ours.append(measure(f"{args.command} {flags}", source, ours_out))
            for threads in ("", "--mlir-disable-threading"):
                theirs.append(measure(f"{REFERENCE} {threads} {flags}", source, theirs_out))
        ours, theirs = best(ours), best(theirs)
        if not ours or not theirs or digest(ours_out) != digest(theirs_out):
            print(f"{name:17} {'fails' if not ours else 'prints something else'}")
            continue
        ratios.append(theirs[0] / ours[0])
        memory = max(memory, ours[1] / theirs[1])
        megabytes = source.stat().st_size / 1e6
        print(f"{name:17} {megabytes:5.1f} {ours[0]:7.3f} {theirs[0]:7.3f} {ratios[-1]:8.2f}x {ours[1]:9.0f} {theirs[1]:8.0f}")
    mean = math.exp(sum(map(math.log, ratios)) / len(ratios)) if ratios else 0
    lowest = min(ratios, default=0)
    print(f"{len(ratios)} of {len(jobs)} jobs; speed-up: geometric mean {mean:.2f}x, lowest {lowest:.2f}x; memory up to {memory:.2f}x")
    return len(ratios) == len(jobs) and mean >= args.at_least and lowest >= args.each_at_least and memory <= args.memory_at_most


def growth(args, folder, jobs):
    worst = 0
    for name, (generate, flags) in jobs.items():
        small, large = (
            best([measure(f"{args.command} {flags}", write(folder, generate, size, args.seed), Path(folder, "ours"))
                  for _ in range(args.runs)])
            for size in (5, 50)
        )
        if not small or not large:
            print(f"{name:17} fails")
            worst = math.inf
            continue
        factors = [big / little for big, little in zip(large, small)]
        worst = max(worst, *factors)
        print(f"{name:17} time x{factors[0]:.1f}, memory x{factors[1]:.1f}")
    print(f"worst growth at ten times the input: x{worst:.1f} (at most x15)")
    return worst <= 15


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", nargs="?")
    parser.add_argument("--only", default="")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--at-least", type=float, default=0, help="exit 1 below this mean speed-up")
    parser.add_argument("--each-at-least", type=float, default=0, help="exit 1 if any job is below this")
    parser.add_argument("--memory-at-most", type=float, default=math.inf, help="as a share of the reference's")
    parser.add_argument("--growth", action="store_true")
    parser.add_argument("--write", metavar="DIR")
    args = parser.parse_args()
    jobs = {name: job for name, job in JOBS.items() if args.only in name}
    if args.write:
        Path(args.write).mkdir(parents=True, exist_ok=True)
        for name, (generate, flags) in jobs.items():
            print(name, write(args.write, generate, 10, args.seed), flags)
        return True
    if not args.command:
        parser.error("name the command to time")
    with tempfile.TemporaryDirectory() as folder:
        return (growth if args.growth else beside_reference)(args, folder, jobs)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
