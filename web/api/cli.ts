#!/usr/bin/env node
// irlab-opt on the wasm engine: files and streams around the engine's `command`.

import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { command, initSync } from "../engine/generated/irlab.js";
import { isStackOverflow, TOO_DEEP } from "../engine/protocol.ts";

// An `import` of these would load all that they offer, which takes as long as a small run.
const fs = process.getBuiltinModule("node:fs");
const v8 = process.getBuiltinModule("node:v8");

const CHUNK_BYTES = 1 << 16;

function read(path: string, limit: number): string {
  const file = path === "-" ? 0 : fs.openSync(path, "r");
  const chunks: Buffer[] = [];
  for (let total = 0, count = 1; count > 0; total += count) {
    if (total > limit) throw new Error(`it is longer than the limit of ${limit >> 20} MiB`);
    const buffer = Buffer.allocUnsafe(Math.min(Math.max(fs.fstatSync(file).size - total, CHUNK_BYTES), limit + 1));
    count = patiently(() => fs.readSync(file, buffer));
    if (count > 0) chunks.push(count < buffer.length ? Buffer.from(buffer.subarray(0, count)) : buffer);
  }
  if (file !== 0) fs.closeSync(file);
  return legacyHookDecode((chunks.length === 1 && chunks[0]) || Buffer.concat(chunks), "utf-8");
}

function print(bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length; ) at += patiently(() => fs.writeSync(1, bytes, at));
}

/** Waits for a pipe that its other end has made non-blocking. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Writes a file. Where it can, it does so in one step, so that a full disk leaves the old one whole. */
function replace(path: string, bytes: Uint8Array): void {
  const fresh = `${path}.${process.pid}.tmp`;
  try {
    if (makeStandIn(path, fresh)) {
      fs.writeFileSync(fresh, bytes);
      if (succeeds(() => fs.renameSync(fresh, path))) return;
    }
    fs.writeFileSync(path, bytes);
  } finally {
    succeeds(() => fs.unlinkSync(fresh));
  }
}

/** Makes a new file, and says whether nobody could tell it from the old one once it has taken its name. */
function makeStandIn(path: string, fresh: string): boolean {
  const old = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!old?.isFile() || old.nlink > 1) return false;
  // A rename would pass over the file's own permissions.
  fs.accessSync(path, fs.constants.W_OK);
  if (!succeeds(() => fs.writeFileSync(fresh, "", { flag: "wx" }))) return false;
  fs.chmodSync(fresh, old.mode);
  const made = fs.statSync(fresh);
  return made.uid === old.uid && made.gid === old.gid;
}

function succeeds(action: () => void): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

function finish(success: boolean, errors: string, output: Uint8Array, file?: string): void {
  process.exitCode = success ? 0 : 1;
  if (errors) process.stderr.on("error", () => {}).write(errors);
  if (file === undefined) print(output);
  else replace(file, output);
}

let scratch: string | undefined;

/** A file in a folder of this run. If the process is stopped, the folder stays. */
function scratchFile(name: string, text: string): string {
  scratch ??= fs.mkdtempSync(`${process.getBuiltinModule("node:os").tmpdir()}/irlab-`);
  fs.writeFileSync(`${scratch}/${name}`, text);
  return `${scratch}/${name}`;
}

function test(shellCommand: string, program: string): boolean {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const path = scratchFile("candidate.mlir", program);
  const input = fs.openSync(path, "r");
  const { status, error } = spawnSync("sh", ["-c", shellCommand, "sh", path], { stdio: [input, "ignore", "ignore"] });
  fs.closeSync(input);
  if (error) throw new Error(`cannot run the command: ${error.message}`);
  return status === 0;
}

function reduced(program: string, size: string, tries: number): void {
  succeeds(() => {
    const path = scratchFile("smallest.mlir", program);
    if (process.stderr.isTTY) fs.writeSync(2, `${size} after ${tries} tries, kept in ${path}\n`);
  });
}

function fail(error: NodeJS.ErrnoException): void {
  // A reader such as `head` may leave early.
  if (error.code === "EPIPE") return;
  console.error(`irlab-opt: error: ${isStackOverflow(error) ? TOO_DEEP : error.message}`);
  process.exitCode = 1;
}

try {
  // A run is short, so V8 should check only the code that it calls, and optimise only what is very hot.
  v8.setFlagsFromString("--wasm-lazy-validation --wasm-tiering-budget=5000000 --wasm-num-compilation-tasks=1");
  // These make it optimise sooner and less well. Later versions of V8 complain of them.
  if (process.versions.node.startsWith("20.")) {
    v8.setFlagsFromString("--no-wasm-loop-unrolling --no-wasm-loop-peeling --turbo-force-mid-tier-regalloc");
  }
  initSync({ module: fs.readFileSync(new URL("../engine/generated/irlab_bg.wasm", import.meta.url)) });
  command(process.argv.slice(2), { read, test, reduced, finish });
} catch (error) {
  fail(error as Error);
} finally {
  if (scratch) fs.rmSync(scratch, { recursive: true, force: true });
}
