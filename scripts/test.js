// npm test: runs every check.

import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHROMIUM_FLAGS, setUpBrowser, setUpMkDocs, setUpRustChecks, setUpWasm, TARGET } from "./setup.js";
import { root, run, say } from "./shell.js";
import { build } from "./steps.js";

const { chromium, chromedriver } = setUpBrowser();
setUpRustChecks();
setUpMkDocs();
const wasm = setUpWasm();
build();

run(["cargo", "fmt", "--check"]);
run(["cargo", "clippy", "--workspace", "--all-targets", "--", "-D", "warnings"]);
run(["cargo", "clippy", "-p", "irlab-wasm", "--target", TARGET, "--", "-D", "warnings"], wasm);
run(["biome", "check", "--error-on-warnings"]);
run(["tsc"]);

run(["cargo", "test", "--workspace"]);
const pages = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
run(["node", "dist/package/cli.js", "--check-docs", "README.md", ...pages.map((name) => `docs/${name}`)]);

const webdriver = join(root, "target/wasm/webdriver.json");
mkdirSync(join(root, "target/wasm"), { recursive: true });
writeFileSync(webdriver, JSON.stringify({ "goog:chromeOptions": { binary: chromium, args: CHROMIUM_FLAGS } }));
run(
  ["wasm-pack", "test", "--headless", "--chrome", "--chromedriver", chromedriver, "--mode", "no-install", "crate/wasm"],
  {
    ...wasm,
    WASM_BINDGEN_TEST_WEBDRIVER_JSON: webdriver,
    WASM_BINDGEN_TEST_TIMEOUT: "120",
  },
);

run(["playwright", "test"]);
say("every check passed");
