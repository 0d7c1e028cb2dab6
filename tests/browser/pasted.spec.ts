import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import {
  chooseFile,
  diagnostics,
  doubling,
  expect,
  list,
  open,
  output,
  passes,
  pipeline,
  press,
  tab,
  test,
  typePasses,
  write,
} from "./fixtures.ts";

const KERNEL = `tt.func public @kernel(%p: !tt.ptr<i32> {tt.divisibility = 16 : i32}) attributes {noinline = false} {
  %zero = arith.constant 0 : i32
  %pid = tt.get_program_id x : i32
  %unused = tt.get_program_id y : i32
  %same = arith.addi %pid, %zero : i32
  tt.store %p, %same : !tt.ptr<i32>
  tt.return
}`;

const twice = (value: number) => `${doubling(value)}\n`;

const offers = (page: Page) => page.locator(".offers");

test.beforeEach(({ page, site }) => open(page, site.url));

test("a kernel in a foreign dialect is rewritten, and more so if its ops are pure", async ({ page }) => {
  await write(page, KERNEL);
  await expect(output(page)).toContainText("tt.store %p, %pid");
  await expect(output(page)).toContainText("%unused");
  await expect(diagnostics(page).getByRole("listitem")).toHaveText(/irlab has no tt dialect/);

  await press(page, "Assume that they are pure");
  await expect(list(page, "Flags")).toHaveText("--assume-pure=tt");
  await expect(output(page)).not.toContainText("%unused");
  await expect(page.getByRole("region", { name: "Unknown ops" })).toBeHidden();

  await page.getByRole("checkbox", { name: "Locations" }).check();
  await chooseFile(page, KERNEL.replace("@kernel", "@other"));
  await expect(output(page)).toContainText(/@other.*%unused/);
  await expect(page.getByRole("checkbox", { name: "Locations" })).toBeChecked();
});

test("a fragment from a manual opens, and its undefined values are underlined", async ({ page }) => {
  await write(page, "```mlir\n%sum\u00a0= arith.addi %left, %left : i32\n...\nreturn %sum : i32\n```");
  await expect(output(page)).toContainText("%sum = arith.addi %left, %left");
  await expect(page.locator(".cm-lintRange-warning").first()).toHaveText("%left");
});

test("each stage of a log is rewritten by itself", async ({ page }) => {
  const stage = (pass: string, value: number) => `// -----// IR Dump After ${pass} //----- //\n${twice(value)}`;
  await write(page, stage("CSE (cse)", 3) + stage("SymbolDCE (symbol-dce)", 4));
  await tab(page, "Passes");
  await tab(page, "Output");
  await expect(output(page)).toContainText(/constant 6.*constant 8/);
});

test("a reproducer and a lit test offer their passes", async ({ page }) => {
  const carried = "builtin.module(func.func(cse),convert-arith-to-llvm{index-bitwidth=0})";
  await write(page, `${twice(3)}{-# external_resources: { mlir_reproducer: { pipeline: "${carried}" } } #-}`);
  await press(page, "Use them");
  await expect(output(page)).toContainText("llvm.mlir.constant(6 : i32)");

  await write(
    page,
    `// RUN: mlir-opt %s --convert-std-to-llvm \\\n// RUN: --convert-linalg-to-llvm | FileCheck %s\n${twice(3)}`,
  );
  await expect(offers(page)).toContainText("convert-linalg-to-llvm is gone");
  await press(page, "Use them");
  await passes(page).toBe("convert-arith-to-llvm,convert-cf-to-llvm,convert-func-to-llvm");
  await expect(output(page)).toContainText("llvm.func");
});

test("bytecode gets the command that turns it into text", async ({ page }) => {
  const buffer = Buffer.from("ML\xefR\x0dMLIR22.0.0\x00\x01", "latin1");
  await chooseFile(page, buffer, "a.mlirbc");
  await expect(diagnostics(page)).toContainText("mlir-opt in.mlirbc -o out.mlir");
});

test("a notice and an offer do not stay over another file", async ({ page, site }) => {
  await write(page, KERNEL);
  await expect(offers(page)).toContainText("unknown dialects");
  await page.goto(`${site.url}#v1.broken`);
  await expect(page.getByRole("alert")).toContainText("damaged");
  await chooseFile(page, twice(2));
  await expect(output(page)).toContainText("constant 4");
  await expect(page.getByRole("alert")).not.toContainText("damaged");
  await expect(offers(page)).toBeHidden();
});

test("a ruler does not split the input, and the marker visibly does", async ({ page }) => {
  const source = (rule: string) =>
    `func.func private @g() -> i8 {\n%c = arith.constant 7 : i8\nreturn %c : i8\n}\n${rule}\n` +
    "func.func @f() -> i8 {\n%r = call @g() : () -> i8\nreturn %r : i8\n}";
  await typePasses(page, "inline,symbol-dce");
  await write(page, source("// ------------"));
  await expect(output(page)).toContainText(/@f.*constant 7/);
  await expect(offers(page)).toBeHidden();

  await write(page, source("// -----"));
  await expect(offers(page)).toContainText("split at // ----- into 2 parts");
  await expect(page.locator(".parts")).toHaveText("2 parts");
  await press(page, "Keep it whole");
  await expect(output(page)).toContainText(/@f.*constant 7/);
  await expect(page.locator(".parts")).toBeHidden();
});

test("a command keeps its passes however its tool is started", async ({ page }) => {
  for (const [text, wanted] of [
    ["bazel run //tools:x-opt -- --cse --sccp", "cse,sccp"],
    [`\${MLIR_OPT} -cse`, "cse"],
    ["mlir-opt –inline —cse", "inline,cse"],
    ["mlir-opt -print-ir-after-all -sccp", "sccp"],
  ] as const) {
    await typePasses(page, text);
    await passes(page).toBe(wanted);
  }
  await expect(list(page, "Flags")).toHaveText("--mlir-print-ir-after-all");
});

test("a pass on nested modules runs only there, and its text says so", async ({ page }) => {
  const dead = (name: string) => `func.func @${name}() {\n%${name} = arith.constant 1 : i8\nreturn\n}\n`;
  await write(page, `${dead("outer")}module {\n${dead("inner")}}`);
  await typePasses(page, "builtin.module(builtin.module(cse))");
  await expect(output(page)).toContainText("%outer =");
  await expect(output(page)).not.toContainText("%inner");
  await press(page, "Type passes");
  await expect(pipeline(page)).toHaveValue("builtin.module(builtin.module(cse))");
});

test("a reproducer's passes run with every option at its default", async ({ page }) => {
  const all = readFileSync("tests/logs/defaults.txt", "utf8").split("\n");
  const some = all.filter((pass) => /^(one-shot|canonicalize|convert-arith)/.test(pass));
  const carried = `pipeline: "builtin.module(${some})",\nverify_each: false`;
  await write(page, `${twice(3)}{-#\nexternal_resources: {\nmlir_reproducer: {\n${carried}\n}\n}\n#-}`);
  await press(page, "Use them");
  await expect(output(page)).toContainText("llvm.mlir.constant(6 : i32)");
  await expect(page.getByText("No problems")).toBeVisible();
});

test("a test's passes run on a foreign function, and irlab's own remarks do not fail it", async ({ page }) => {
  const run = "// RUN: x-opt %s --verify-diagnostics --pass-pipeline='builtin.module(util.func(cse))'";
  await write(page, `${run}\nutil.func @f(%x: i8) {\n  %dead = arith.addi %x, %x : i8\n  util.return\n}`);
  await press(page, "Use them");
  await passes(page).toBe("util.func(cse)");
  await expect(list(page, "Passes")).toContainText("3 → 2");
  await expect(page.locator(".status")).toHaveText("1 remark");
});

test("each RUN line is offered, also one whose pass is among the chosen", async ({ page }) => {
  await write(page, `// RUN: mlir-opt %s -cse\n${twice(3)}`);
  await press(page, "Use them");
  await passes(page).toBe("cse");
  await expect(offers(page)).toBeHidden();

  await write(page, `// RUN: mlir-opt %s -cse\n// RUN: x-opt %s -x-tile -sccp | FileCheck %s\n${twice(3)}`);
  await press(page, "Use one", /^x-tile, sccp Line 2.*irlab lacks x-tile/);
  await passes(page).toBe("!x-tile,sccp");
  await expect(output(page)).toContainText("constant 6");
  await press(page, "Use one", /^cse Line 1/);
  await passes(page).toBe("cse");
});

test("a fragment that folds away says why", async ({ page }) => {
  await write(page, "%one = arith.constant 1 : i8\n%two = arith.addi %one, %one : i8");
  await expect(offers(page)).toContainText("nothing uses what the input defines, so canonicalize removed it");
  await press(page, "Switch off the passes");
  await expect(output(page)).toContainText("%two = arith.addi");
});

test("an error is listed above the remarks that came before it", async ({ page }) => {
  await write(page, `${KERNEL}\n// CHECK: nothing like this`);
  await expect(diagnostics(page).getByRole("listitem")).toHaveText([/^error/, /^remark/]);
});
