import { diagnostics, expect, open, output, pipeline, press, test, write } from "./fixtures.ts";

const KERNEL = `tt.func public @kernel(%p: !tt.ptr<i32> {tt.divisibility = 16 : i32}) attributes {noinline = false} {
  %zero = arith.constant 0 : i32
  %pid = tt.get_program_id x : i32
  %unused = tt.get_program_id y : i32
  %same = arith.addi %pid, %zero : i32
  tt.store %p, %same : !tt.ptr<i32>
  tt.return
}`;

const twice = (value: number) => `func.func @f() -> i32 {
  %a = arith.constant ${value} : i32
  %b = arith.addi %a, %a : i32
  return %b : i32
}
`;

test.beforeEach(({ page, site }) => open(page, site.url));

test("a kernel in a foreign dialect is rewritten, and more so if its ops are pure", async ({ page }) => {
  await write(page, KERNEL);
  await expect(output(page)).toContainText("tt.store %p, %pid");
  await expect(output(page)).toContainText("%unused");
  await expect(diagnostics(page).getByRole("listitem")).toHaveText(/irlab has no tt dialect/);

  await press(page, "Assume that they are pure");
  await expect(output(page)).not.toContainText("%unused");
  await expect(page.getByRole("region", { name: "Assume that they are pure" })).toBeHidden();
});

test("a fragment from a manual opens, and its undefined values are underlined", async ({ page }) => {
  await write(page, "```mlir\n%sum\u00a0= arith.addi %left, %left : i32\n...\nreturn %sum : i32\n```");
  await expect(output(page)).toContainText("%sum = arith.addi %left, %left");
  await expect(page.locator(".cm-lintRange-warning").first()).toHaveText("%left");
});

test("each stage of a log is rewritten by itself", async ({ page }) => {
  const stage = (pass: string, value: number) => `// -----// IR Dump After ${pass} //----- //\n${twice(value)}`;
  await write(page, stage("CSE (cse)", 3) + stage("SymbolDCE (symbol-dce)", 4));
  await expect(output(page)).toContainText(/constant 6.*constant 8/);
});

test("a reproducer and a lit test offer their passes", async ({ page }) => {
  const passes = "builtin.module(func.func(cse),convert-arith-to-llvm{index-bitwidth=0})";
  await write(page, `${twice(3)}{-# external_resources: { mlir_reproducer: { pipeline: "${passes}" } } #-}`);
  await press(page, "Use them");
  await expect(output(page)).toContainText("llvm.mlir.constant(6 : i32)");

  await write(
    page,
    `// RUN: mlir-opt %s --convert-std-to-llvm \\\n// RUN: --convert-linalg-to-llvm | FileCheck %s\n${twice(3)}`,
  );
  await press(page, "Use them", "Update it");
  await expect(pipeline(page)).toHaveValue("convert-arith-to-llvm,convert-cf-to-llvm,convert-func-to-llvm");
  await expect(output(page)).toContainText("llvm.func");
});

test("bytecode gets the command that turns it into text", async ({ page }) => {
  const buffer = Buffer.from("ML\xefR\x0dMLIR22.0.0\x00\x01", "latin1");
  await page.locator("input[type=file]").setInputFiles({ name: "a.mlirbc", mimeType: "", buffer });
  await expect(diagnostics(page)).toContainText("mlir-opt in.mlirbc -o out.mlir");
});
