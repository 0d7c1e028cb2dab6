// Finds the tools that a build needs, and installs those that are missing.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { ask, attempt, root, run, say, stop, unlessCurrent, which } from "./shell.js";

export const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";

// Outside the checkout, so that a fresh clone finds them too.
const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "irlab");
const condaTools = join(cache, "tools");
const condaWasmPack = join(cache, "wasm-pack");
const cargoTools = join(cache, "cargo");

/** @param {string[]} folders @returns {import("./shell.js").Env} */
const withPath = (...folders) => ({ ...process.env, PATH: [...folders, process.env.PATH].join(delimiter) });

/** @param {import("./shell.js").Env} env */
const hasTarget = (env) => existsSync(ask(["rustc", "--print", "target-libdir", "--target", TARGET], env));

export function setUpPackages() {
  unlessCurrent(["node_modules"], ["package-lock.json"], () => {
    // Before `prepare`, npm has installed them itself.
    if (process.env.npm_lifecycle_event === "prepare" && existsSync(join(root, "node_modules/vite"))) return;
    say("installing the npm packages");
    run(["npm", "ci", "--ignore-scripts", "--include=dev", "--no-dry-run", "--no-audit", "--no-fund"]);
  });
  process.env.PATH = withPath(join(root, "node_modules/.bin")).PATH;
}

/** wasm-pack is not left to download its helpers, so that the package registries are all that a build needs.
 * @returns {import("./shell.js").Env} the environment in which cargo and wasm-pack build for wasm */
export function setUpWasm() {
  const own = withPath(join(cargoTools, "bin"), join(condaWasmPack, "bin"));
  const conda = withPath(join(cargoTools, "bin"), join(condaTools, "bin"));
  if (!hasTarget(own) && !hasTarget(conda)) installTarget();
  const env = { ...(hasTarget(own) ? own : conda), CARGO_TARGET_DIR: join(root, "target/wasm") };

  if (!which(["wasm-pack"], env) && !condaInstall(condaWasmPack, ["wasm-pack"])) {
    cargoInstall(["wasm-pack", "--version", "0.15.1"], env);
  }
  const lock = readFileSync(join(root, "Cargo.lock"), "utf8");
  const version = /name = "wasm-bindgen"\s+version = "(.*)"/.exec(lock)?.[1] ?? "";
  if (ask(["wasm-bindgen", "--version"], env) !== `wasm-bindgen ${version}`) {
    // Its default is TLS, which is slow to build and only for a browser on another machine.
    cargoInstall(["wasm-bindgen-cli", "--version", version, "--no-default-features"], env);
  }
  return env;
}

function installTarget() {
  say(`installing Rust's ${TARGET} target`);
  if (which(["rustup"]) && attempt(["rustup", "target", "add", TARGET])) return;
  if (condaInstall(condaTools, [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`, "wasm-pack"])) return;
  stop(`Rust for wasm is missing. Get rustup from https://rustup.rs, and run: rustup target add ${TARGET}`);
}

/** @param {string} folder @param {string[]} packages @returns {boolean} whether it could */
function condaInstall(folder, packages) {
  if (!which(["micromamba"])) return false;
  say(`installing ${packages.join(", ")} from conda-forge, into ${folder}`);
  const create = ["micromamba", "create", "--yes", "--quiet", "--prefix", folder];
  return attempt([...create, "--channel", "conda-forge", ...packages]);
}

/** @param {string[]} crate @param {import("./shell.js").Env} env */
function cargoInstall(crate, env) {
  say(`building ${crate[0]} into ${cargoTools}; this takes a few minutes, once`);
  // A debug build takes half the time, and these tools are quick enough.
  const install = ["cargo", "install", ...crate, "--debug", "--root", cargoTools];
  const apart = { ...env, CARGO_TARGET_DIR: undefined };
  // The newest dependencies may need a newer Rust, and a registry may no longer serve the locked ones.
  if (!attempt([...install, "--locked"], apart)) run(install, apart);
}

export function setUpRustChecks() {
  if (!which(["cargo"])) stop("the tests need Rust. Get it from https://rustup.rs");
  if (ask(["cargo", "fmt", "--version"]) && ask(["cargo", "clippy", "--version"])) return;
  say("installing rustfmt and clippy");
  run(["rustup", "component", "add", "rustfmt", "clippy"]);
}

/** Some tests build a site with MkDocs, by the manual's recipe. @returns {string} a Python that has it */
export function setUpMkDocs() {
  const folder = join(cache, "mkdocs");
  const python = join(folder, process.platform === "win32" ? "Scripts/python" : "bin/python");
  if (ask([python, "-c", "import mkdocs, material; print(1)"])) return python;
  say(`installing MkDocs into ${folder}`);
  if (!attempt(["python3", "-m", "venv", folder])) {
    stop("the tests need Python 3 with venv. On Debian, run: sudo apt-get install -y python3-venv");
  }
  run([python, "-m", "pip", "install", "--quiet", "mkdocs==1.6.1", "mkdocs-material~=9.6"]);
  return python;
}

/** These keep the browser of the tests off the network. */
export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function findChromium() {
  return process.env.CHROMIUM || which(["chromium", "chromium-browser", "google-chrome", "chrome"]);
}

/** @returns {{ chromium: string, chromedriver: string }} */
export function setUpBrowser() {
  const find = () => ({
    chromium: findChromium() ?? "",
    chromedriver: process.env.CHROMEDRIVER || which(["chromedriver"]) || "",
  });
  const hint = "Name them in CHROMIUM and CHROMEDRIVER, or run";
  aptInstall(
    ["chromium", "chromium-driver"],
    () => Object.values(find()).every(Boolean),
    "Chromium and its driver",
    hint,
  );
  return find();
}

/** @returns {import("./shell.js").Env} an environment whose PATH has Firefox, WebKit, their drivers and a display */
export function setUpOtherBrowsers() {
  const condaDriver = join(cache, "geckodriver");
  const env = withPath(join(condaDriver, "bin"), join(cargoTools, "bin"));
  const programs = [["firefox-esr", "firefox"], ["WebKitWebDriver"], ["xvfb-run"]];
  const hasAll = () => programs.every((names) => which(names, env));
  aptInstall(["firefox-esr", "webkit2gtk-driver", "xvfb", "xauth"], hasAll, "Firefox, WebKit's driver and Xvfb");
  if (!which(["geckodriver"], env) && !condaInstall(condaDriver, ["geckodriver"])) cargoInstall(["geckodriver"], env);
  return env;
}

/** Stops unless what the tests need is there, or can be installed.
 * @param {string[]} packages @param {() => unknown} isThere @param {string} what @param {string} hint */
function aptInstall(packages, isThere, what, hint = "Run") {
  const install = ["apt-get", "install", "-y", ...packages];
  if (!isThere() && which(["apt-get"]) && process.getuid?.() === 0) {
    say(`installing ${what}`);
    run(["apt-get", "update"]);
    run(install);
  }
  if (!isThere()) stop(`the tests need ${what}. ${hint}: sudo ${install.join(" ")}`);
}
