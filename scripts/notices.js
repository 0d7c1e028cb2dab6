// Vite writes the licence notices of the scripts that it bundles. This adds those of the engine and of the fonts.

import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { TARGET } from "./setup.js";
import { ask, root, stop } from "./shell.js";

const FONTS = ["@fontsource-variable/inter", "@fontsource-variable/jetbrains-mono"];

/** @typedef {{ name: string, version: string, license: string }} Package */

/** @param {Package} library @param {string} folder */
function notice({ name, version, license }, folder) {
  const files = readdirSync(folder, { withFileTypes: true });
  const texts = files
    .filter((file) => file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name))
    .map((file) => readFileSync(join(folder, file.name), "utf8").trim());
  return `\n## ${name} - ${version} (${license})\n\n${texts.join("\n\n")}\n`;
}

/** The crates from the registry that are linked into the engine. */
function crateNotices() {
  const tree = ["tree", "-p", "irlab-wasm", "--target", TARGET, "--edges", "normal,no-proc-macro", "--prefix", "none"];
  const linked = ask(["cargo", ...tree]);
  const metadata = ask(["cargo", "metadata", "--format-version", "1", "--filter-platform", TARGET]);
  if (!linked || !metadata) stop("cargo could not list the engine's crates");
  /** @type {(Package & { source: string | null, manifest_path: string })[]} */
  const crates = JSON.parse(metadata).packages;
  return crates
    .filter(({ name, version, source }) => source && `\n${linked}`.includes(`\n${name} v${version}`))
    .map((crate) => notice(crate, dirname(crate.manifest_path)));
}

export function addNotices() {
  const crates = crateNotices();
  const fonts = FONTS.map((name) => join(root, "node_modules", name)).map((folder) =>
    notice(JSON.parse(readFileSync(join(folder, "package.json"), "utf8")), folder),
  );
  appendFileSync(join(root, "dist/site/licenses.md"), [...crates, ...fonts].join(""));
  appendFileSync(join(root, "dist/package/licenses.md"), crates.join(""));
}
