// The npm package, installed from its tarball outside the checkout.

import { execSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { doubling, expect, output, serve, test } from "./fixtures.ts";

test.describe.configure({ mode: "default" });

let folder: string;
const put = (name: string, text: string) => writeFileSync(join(folder, name), text);
const run = (line: string, input = "") => spawnSync(line, { cwd: folder, shell: true, encoding: "utf8", input });
const tool = (name: string) => JSON.stringify(resolve("node_modules/.bin", name));
const source = JSON.stringify(doubling(21));

test.beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), "irlab-"));
  put("package.json", '{ "type": "module" }');
  const tarball = execSync(`npm pack --silent --ignore-scripts --pack-destination "${folder}"`, {
    encoding: "utf8",
  }).trim();
  expect(run(`npm install --offline --no-audit ./${tarball}`).status).toBe(0);
});

test.afterAll(() => rmSync(folder, { recursive: true }));

test("the command rewrites a program, and a failed run leaves its output file alone", () => {
  expect(run("npx irlab-opt --canonicalize -o out.mlir", doubling(21))).toMatchObject({ status: 0, stderr: "" });
  const failed = run("npx irlab-opt -o out.mlir", "\noops");
  expect(failed).toMatchObject({ status: 1, stderr: expect.stringMatching(/^<stdin>:2:1: error: /) });
  expect(readFileSync(join(folder, "out.mlir"), "utf8")).toContain("arith.constant 42");
  expect(run("npx irlab-opt out.mlir -o out.mlir --mlir-print-op-generic").status).toBe(0);
  expect(run("npx irlab-opt --mlir-print-op-generic out.mlir").stdout).toBe(
    readFileSync(join(folder, "out.mlir"), "utf8"),
  );
  expect(run("npx irlab-opt absent.mlir").stderr).toContain("cannot read `absent.mlir`");
});

test("the API works in Node, and has types", () => {
  const script = `import { load } from "irlab";
    const irlab = await load();
    const good = await irlab.run(${source}, { pipeline: "canonicalize", keepNames: undefined });
    const bad = await irlab.run("// 😀\\n oops");
    // @ts-expect-error
    bad.diagnostics[0].nothing;
    console.log(JSON.stringify([good.output, bad.diagnostics, (await irlab.run("", { pipeline: "x" })).success]));`;
  put("api.js", script);
  expect(JSON.parse(run("node api.js").stdout)).toMatchObject([
    expect.stringContaining("arith.constant 42"),
    [{ severity: "error", line: 2, column: 2, from: 7, to: 11 }],
    false,
  ]);
  expect(run(`${tool("tsc")} --strict --noEmit --checkJs --module nodenext api.js`)).toMatchObject({
    status: 0,
    stdout: "",
  });
});

test("a wrong call says what is wrong, and the element can be imported on a server", () => {
  put(
    "wrong.js",
    `import "irlab/element"; import { load } from "irlab";
    const irlab = await load();
    for (const options of ["cse", { passes: "cse" }, { pipeline: ["cse"] }]) {
      await irlab.run("", options).catch((error) => console.log(String(error)));
    }`,
  );
  expect(run("node wrong.js").stdout.split("\n")).toEqual([
    expect.stringContaining("TypeError: the options must be an object"),
    expect.stringContaining("TypeError: there is no option `passes`; there are pipeline,"),
    expect.stringContaining("TypeError: the option `pipeline` has the wrong type"),
    "",
  ]);
});

test("the package and the site have the notices of what they bundle", () => {
  const inPackage = readFileSync(join(folder, "node_modules/irlab/dist/package/licenses.md"), "utf8");
  for (const name of ["preact", "@codemirror/view", "smallvec"]) expect(inPackage).toContain(`## ${name} - `);
  expect(readFileSync("dist/site/licenses.md", "utf8")).toContain("SIL Open Font License");
});

const ELEMENT = `<irlab-playground pipeline="canonicalize"><pre>${doubling(4)}</pre></irlab-playground>`;
const BUNDLERS = {
  vite: { flags: "build --base ./", loading: "const irlab = await load();" },
  webpack: {
    flags: "--mode development --no-devtool ./app.js --output-filename app.js",
    loading: "const irlab = await load();",
  },
  esbuild: {
    flags: "app.js --bundle --splitting --format=esm --loader:.wasm=file --outdir=dist",
    loading: 'import wasm from "irlab/irlab.wasm"; const irlab = await load({ wasm: new URL(wasm, import.meta.url) });',
  },
};

for (const [bundler, { flags, loading }] of Object.entries(BUNDLERS)) {
  test(`the API and the element work under ${bundler}`, async ({ page }) => {
    const html = `<script ${bundler === "webpack" ? "defer" : 'type="module"'} src="./app.js"></script>${ELEMENT}`;
    put("index.html", html);
    put(
      "app.js",
      `import "irlab/element"; import { load } from "irlab"; ${loading}
      document.title = (await irlab.run(${source}, { pipeline: "canonicalize" })).output;`,
    );
    rmSync(join(folder, "dist"), { recursive: true, force: true });
    expect(run(`${tool(bundler)} ${flags}`)).toMatchObject({ status: 0 });
    if (bundler !== "vite") put("dist/index.html", html);
    const app = await serve(join(folder, "dist"));
    await page.goto(app.url);
    await expect(page).toHaveTitle(/arith.constant 42/);
    await expect(output(page)).toContainText("arith.constant 8");
    app.close();
  });
}
