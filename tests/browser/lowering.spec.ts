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

test("the examples about types make their points", async ({ page, site }) => {
  await open(page, site.url);
  const points = {
    "Distinct attributes": "llvm.add %ab, %a : i32",
    "Replace a type": '(f32, struct<"id", (i32)>',
    "Memref elements": "llvm.mlir.constant(128 : index) : i32",
  };
  for (const [title, point] of Object.entries(points)) {
    await press(page, "Examples", title);
    await expect(output(page)).toContainText(point);
  }
});
