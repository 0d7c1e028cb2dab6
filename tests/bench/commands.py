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

from inputs import branches, foreign, kernels, scheduled, straight, weights

REFERENCE = os.environ.get("MLIR_OPT", "mlir-opt-22")
TO_LLVM = (
    "--convert-scf-to-cf --convert-arith-to-llvm --finalize-memref-to-llvm "
    "--convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts"
)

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
