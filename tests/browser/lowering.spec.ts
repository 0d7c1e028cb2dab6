import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import {
  clipboard,
  editor,
  expect,
  open,
  output,
  passes,
  press,
  tab,
  test,
  typePasses,
  view,
  write,
} from "./fixtures.ts";

const LEFT_OUT = `#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
llvm.func @f(%p: !llvm.ptr) -> i8 {
  %x = llvm.load %p {alias_scopes = [#scope]} : !llvm.ptr -> i8
  llvm.return %x : i8
}`;

const offer = (page: Page) => page.getByRole("region", { name: "Left to lower" });

/** The dialects of the output's ops. The editor shows only the lines in view, so this copies it. */
async function dialects(page: Page) {
  // The copy arrives a moment after the click, and until then the clipboard has the last one.
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await press(page, "Copy output");
  await expect.poll(() => clipboard(page)).not.toBe("");
  const ops = (await clipboard(page)).matchAll(/^\s*(?:%\S+ = )?"?([a-z]+)\./gm);
  return [...new Set([...ops].map(([, dialect]) => dialect))].sort();
}

test("an outdated pipeline gets the passes that it lacks, in their place", async ({ page, site }) => {
  await open(page, site.url);
  await press(page, "Examples", "An outdated lowering");
  await expect(offer(page)).toContainText("arith.addf");
  await expect(offer(page)).toContainText("convert-cf-to-llvm before reconcile-unrealized-casts");
  expect(await dialects(page)).toEqual(["arith", "builtin", "cf", "llvm"]);

  await press(offer(page), "Add these passes");
  await expect(offer(page)).toBeHidden();
  await expect(output(page)).toContainText("llvm.fadd");
  expect(await dialects(page)).toEqual(["llvm"]);
});

test("Lower to LLVM builds a pipeline for the program, and names what it cannot lower", async ({ page, site }) => {
  await open(page, site.url);
  await press(page, "Examples", "Simplify loops", "Lower to LLVM");
  await passes(page).toMatch(/^canonicalize,convert-scf-to-cf,.*,reconcile-unrealized-casts$/);
  await expect(output(page)).toContainText("llvm.func");
  expect(await dialects(page)).toEqual(["llvm"]);

  await write(page, 'func.func @f() {\n"demo.op"() : () -> ()\nreturn\n}');
  await expect(offer(page)).toContainText("No pass of irlab lowers demo.op");
  await expect(offer(page).getByRole("button", { name: /^Add/ })).toHaveCount(0);
});

test("an old tutorial's matmul on tensors reaches LLVM IR by the offered fixes", async ({ page, site }) => {
  await open(page, site.url);
  await write(
    page,
    `func @matmul(%a: tensor<2x3xf32>, %b: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %zero = constant 0.0 : f32
  %empty = linalg.init_tensor [2, 2] : tensor<2x2xf32>
  %c = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  %d = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<3x2xf32>) outs(%c : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %d : tensor<2x2xf32>
}`,
  );
  await press(page, "Change to func.func", "Change to arith.constant", "Change to tensor.empty()");
  await typePasses(
    page,
    "mlir-opt matmul.mlir --linalg-bufferize --func-bufferize --finalizing-bufferize --convert-linalg-to-loops " +
      "--convert-scf-to-std --convert-linalg-to-llvm --convert-memref-to-llvm --convert-std-to-llvm",
  );
  await press(page, "Update it", /^Add this pass/);
  await tab(page, "LLVM IR");
  const llvm = page.getByRole("textbox", { name: "LLVM IR" });
  await expect(llvm).toContainText(/define .* @matmul\(ptr/);
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, /^Download$/)]);
  expect(readFileSync(await saved.path(), "utf8")).toMatch(/fmul float.*fadd float/s);
});

test("the LLVM IR view names the pass that is missing, and offers the way", async ({ page, site }) => {
  await open(page, site.url);
  await tab(page, "LLVM IR");
  const explorer = view(page);
  await expect(explorer).toContainText("convert-func-to-llvm");
  await press(explorer, "Lower to LLVM");
  await expect(page.getByRole("textbox", { name: "LLVM IR" })).toContainText("define i32 @scale");
});

test("the LLVM IR view says what it left out, and offers no lowering for a mistake", async ({ page, site }) => {
  await open(page, site.url);
  await tab(page, "LLVM IR");
  await write(page, LEFT_OUT);
  await expect(view(page).getByRole("status")).toContainText("alias scopes");
  await write(page, "func.func @f( {");
  await expect(view(page)).toContainText("nothing to export until this error is mended");
  await expect(view(page).getByRole("button", { name: "Lower to LLVM" })).toHaveCount(0);
});

test("each part of a split input is exported as a file of its own", async ({ page, site }) => {
  await open(page, site.url);
  await write(page, [1, 2].map((part) => `llvm.func @part${part}() {\n  llvm.return\n}\n`).join("// -----\n"));
  await tab(page, "LLVM IR");
  for (const part of [1, 2]) {
    await page.getByRole("combobox", { name: "Part" }).selectOption({ index: part - 1 });
    await expect(editor(page, "LLVM IR")).toContainText(`@part${part}`);
    const [saved] = await Promise.all([page.waitForEvent("download"), press(page, /^Download$/)]);
    expect(saved.suggestedFilename()).toBe(`output-${part}.ll`);
    const text = readFileSync(await saved.path(), "utf8");
    expect(text.match(/@part\d|-----/g)).toEqual([`@part${part}`]);
    expect(text).toMatch(/^define.*\}\s*$/s);
  }
});

test("a lowering that cannot free its buffers says so", async ({ page, site }) => {
  await open(page, site.url);
  await write(
    page,
    `func.func @f(%x: f32, %old: memref<f32>) -> tensor<4xf32> {
  memref.dealloc %old : memref<f32>
  %all = tensor.splat %x : tensor<4xf32>
  return %all : tensor<4xf32>
}`,
  );
  await press(page, "Lower to LLVM");
  await expect(page.getByRole("alert")).toContainText("leaks");
});
