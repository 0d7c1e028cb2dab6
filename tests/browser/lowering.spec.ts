import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { clipboard, expect, open, output, pipeline, press, test, write } from "./fixtures.ts";

const offer = (page: Page) => page.getByRole("region", { name: "Left to lower" });

/** The dialects of the output's ops. The editor shows only the lines in view, so this copies it. */
async function dialects(page: Page) {
  await press(page, "Copy output");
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
  await expect(pipeline(page)).toHaveValue(/^canonicalize,convert-scf-to-cf,.*,reconcile-unrealized-casts$/);
  await expect(output(page)).toContainText("llvm.func");
  expect(await dialects(page)).toEqual(["llvm"]);

  await write(page, 'func.func @f() {\n"demo.op"() : () -> ()\nreturn\n}');
  await expect(offer(page)).toContainText("No pass of irlab lowers demo.op");
  await expect(offer(page).getByRole("button")).toHaveCount(0);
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
  await pipeline(page).fill(
    "mlir-opt matmul.mlir --linalg-bufferize --func-bufferize --finalizing-bufferize --convert-linalg-to-loops " +
      "--convert-scf-to-std --convert-linalg-to-llvm --convert-memref-to-llvm --convert-std-to-llvm",
  );
  await press(page, "Update it", "Add this pass", "LLVM IR");
  const llvm = page.getByRole("textbox", { name: "LLVM IR" });
  await expect(llvm).toContainText(/define .* @matmul\(ptr/);
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, /^Download$/)]);
  expect(readFileSync(await saved.path(), "utf8")).toMatch(/fmul float.*fadd float/s);
});

test("the LLVM IR view names the pass that is missing, and offers the way", async ({ page, site }) => {
  await open(page, site.url);
  await press(page, "LLVM IR");
  const explorer = page.getByRole("region", { name: "Explore" });
  await expect(explorer).toContainText("convert-func-to-llvm");
  await press(explorer, "Lower to LLVM");
  await expect(page.getByRole("textbox", { name: "LLVM IR" })).toContainText("define i32 @scale");
});
