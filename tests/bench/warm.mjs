// Times a warm engine, as the page has it, beside native mlir-opt less its start. Each time is the best of four.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const REFERENCE = process.env.MLIR_OPT ?? "mlir-opt-22";

/** @type {typeof import("../../web/api/node.ts")} */
const { load } = await import(new URL("../../dist/package/node.js", import.meta.url).href);
const irlab = await load();
const folder = mkdtempSync(join(tmpdir(), "irlab-bench-"));
const wanted = join(folder, "wanted.mlir");

/** @template T @param {() => T} work @returns {Promise<[Awaited<T>, number]>} */
async function timed(work) {
  const start = performance.now();
  return [await work(), performance.now() - start];
}

/** @param {string[]} words */
async function reference(...words) {
  const run = () => execFileSync(REFERENCE, ["--allow-unregistered-dialect", ...words, "-o", wanted], { input: "" });
  return (await timed(run))[1];
}

const start = Math.min(await reference(), await reference());
const jobs = execFileSync("python3", ["tests/bench/commands.py", "--write", folder], { encoding: "utf8" });
const ratios = [];
for (const [name = "", file = "", ...flags] of jobs
  .trim()
  .split("\n")
  .map((job) => job.trim().split(" "))) {
  const passes = flags.filter((flag) => !/^--(mlir|allow)-/.test(flag));
  const options = { pipeline: passes.map((flag) => flag.slice(2)).join(), allowUnregisteredDialect: true };
  const source = readFileSync(file, "utf8");
  let ours = Infinity;
  let theirs = Infinity;
  for (const threads of [true, false, true, false]) {
    const [{ output }, time] = await timed(() => irlab.run(source, options));
    ours = Math.min(ours, time);
    theirs = Math.min(theirs, (await reference(file, ...passes, `--mlir-disable-threading=${!threads}`)) - start);
    if (output !== readFileSync(wanted, "utf8")) throw new Error(`${name}: the output differs`);
  }
  ratios.push(theirs / ours);
  console.log(name.padEnd(17), `${ours.toFixed(0)} ms`.padStart(8), `${(theirs / ours).toFixed(2)}x`);
}
rmSync(folder, { recursive: true });
const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
console.log(`warm engine: geometric mean ${mean.toFixed(2)}x, lowest ${Math.min(...ratios).toFixed(2)}x`);
