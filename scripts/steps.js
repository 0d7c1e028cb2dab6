// The steps of a build. Each is skipped when its inputs have not changed.

import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addNotices } from "./notices.js";
import { setUpPackages, setUpWasm } from "./setup.js";
import { root, run, unlessCurrent } from "./shell.js";

const ENGINE = "web/engine/generated";
const WEB_INPUTS = ["web", "static", "docs", "scripts", "vite.config.ts", "package.json", "package-lock.json"];

function buildEngine() {
  unlessCurrent([ENGINE], ["crate", ".cargo", "Cargo.toml", "Cargo.lock", "scripts/steps.js"], () => {
    const env = setUpWasm();
    const output = ["--out-dir", join(root, ENGINE), "--out-name", "irlab", "--no-pack"];
    const how = ["--profile", "wasm", "--target", "web", "--mode", "no-install"];
    run(["wasm-pack", "build", "crate/wasm/module", ...how, ...output], env);
    rmSync(join(root, ENGINE, ".gitignore"), { force: true });
  });
}

export function build() {
  setUpPackages();
  buildEngine();
  unlessCurrent(["dist/site", "dist/package"], WEB_INPUTS, () => {
    run(["vite", "build", "--logLevel", "warn"]);
    run(["vite", "build", "--logLevel", "warn", "--mode", "package"]);
    addNotices();
    run(["tsc", "--project", "web/api"]);
    const types = join(root, "dist/package/types/engine/generated");
    mkdirSync(types, { recursive: true });
    const declarations = readFileSync(join(root, ENGINE, "irlab.d.ts"), "utf8");
    writeFileSync(join(types, "irlab.d.ts"), `/// <reference lib="esnext.disposable" />\n${declarations}`);
    chmodSync(join(root, "dist/package/cli.js"), 0o755);
  });
}
