// Running programs, and skipping work that is already done.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** @typedef {Record<string, string | undefined>} Env */

/** Everything is said on standard error, because `npm pack` prints its result on standard output.
 * @param {string} message */
export function say(message) {
  console.error(`irlab: ${message}`);
}

/** @param {string} message @returns {never} */
export function stop(message) {
  say(message);
  process.exit(1);
}

/** @param {string[]} words @param {Env} env @returns {boolean} whether it succeeded */
export function attempt([program = "", ...words], env = process.env) {
  say(`$ ${program} ${words.join(" ")}`);
  const shell = process.platform === "win32";
  // Windows needs a shell to start npm's programs, and that splits a path at its spaces.
  const quoted = (/** @type {string} */ word) => (shell && word.includes(" ") ? `"${word}"` : word);
  return (
    spawnSync(quoted(program), words.map(quoted), { cwd: root, env, shell, stdio: ["inherit", 2, 2] }).status === 0
  );
}

/** @param {string[]} words @param {Env} env */
export function run(words, env = process.env) {
  if (!attempt(words, env)) stop(`\`${words.join(" ")}\` failed`);
}

/** @param {string[]} words @param {Env} env @returns {string} what it prints, or nothing if it fails */
export function ask([program = "", ...words], env = process.env) {
  const done = spawnSync(program, words, { cwd: root, env, encoding: "utf8", maxBuffer: 1 << 26 });
  return done.status === 0 ? done.stdout.trim() : "";
}

/** @param {string[]} names @param {Env} env @returns {string | undefined} the first that is on the PATH */
export function which(names, env = process.env) {
  const suffix = process.platform === "win32" ? ".exe" : "";
  const folders = (env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name + suffix))).find(existsSync);
}

/** Does `work` unless the inputs are as they were when it last succeeded.
 * @param {string[]} outputs folders, each of which remembers that in a file `.stamp`
 * @param {string[]} inputs files and folders
 * @param {() => void} work */
export function unlessCurrent(outputs, inputs, work) {
  const hash = createHash("sha256");
  /** @param {string} path */
  const add = (path) => {
    if (statSync(join(root, path)).isFile()) hash.update(path).update(readFileSync(join(root, path)));
    else for (const name of readdirSync(join(root, path)).sort()) add(join(path, name));
  };
  inputs.forEach(add);
  const digest = hash.digest("hex");
  const stamps = outputs.map((folder) => join(root, folder, ".stamp"));
  if (stamps.every((stamp) => existsSync(stamp) && readFileSync(stamp, "utf8") === digest)) return;
  for (const stamp of stamps) rmSync(stamp, { force: true });
  work();
  for (const stamp of stamps) writeFileSync(stamp, digest);
}
