import { readdirSync } from "node:fs";
import { clipboard, editor, exampleFile, expect, open, press, tab, test } from "./fixtures.ts";

test.use({ viewport: { width: 1366, height: 650 } });

/** So many characters of a line show in the input at that size. */
const COLUMNS = 54;

/** What each example's output has, and what it no longer has. */
const POINTS: Record<string, [RegExp, RegExp?]> = {
  "Fold and merge": [/constant 42.*addi %left, %left/s, /scf\.if/],
  "Why an op stays": [/muli %x, %two.*return %x, %twice/s],
  "Straighten branches": [/arith\.select/, /cf\./],
  "Simplify loops": [/mulf %x, %x.*iter_args\(%sum = %start\)/s],
  "Inline a call": [/constant 144/, /@square/],
  "Remove dead functions": [/@used/, /@ping/],
  "Fuse two loops": [/mulf.*addf %square/s, /affine\.for.*affine\.for|alloc.*alloc/s],
  "An attention block, in StableHLO": [/stablehlo\.exponential.*stablehlo\.reduce/s, /softmax|tensor<4x1xf32>/],
  "A small CNN, in TOSA": [/tosa\.max_pool2d.*-> tensor<1x2x2x2xf32>/, /\?/],
  "A write that needs a copy": [/memref\.copy.*memref\.store/s, /tensor/],
  "A matmul, down to LLVM IR": [/llvm\.fmul/, /(linalg|memref|scf|arith|builtin)\./],
  "Tile a matmul": [/scf\.for.*scf\.for.*scf\.for.*linalg\.matmul.*memref<8x8xf32, strided/s],
  "Fuse a bias and a ReLU": [/scf\.forall.*linalg\.matmul.*arith\.maximumf.*scf\.forall\.in_parallel/s],
  "Vectorize, down to LLVM IR": [/llvm\.intr\.fma.*vector<4xf32>/, /(linalg|memref|scf|vector)\.|transform\.named/],
  "An outdated lowering": [/llvm\.func.*arith\.addf/s],
  "Ops of unknown dialects": [/constant 16.*"toy\.clear"\(%buffer, %thread\)/s],
  "A dialect of your own": [/cmath\.mul/, /arith\.mulf/],
  "A rewrite that is undone": [/arith\.addi %x, %x/, /toy\./],
  "A pattern that is wrong": [/arith\.shrsi/, /divsi/],
  "Toy, from calls to linalg": [/linalg\.transpose.*arith\.mulf.*tensor<2x3xf64>/s, /toy\.|tensor<\*/],
  "Polynomials, down to loops": [/dense<\[1, 2, 1, 0\]>.*scf\.for/s, /poly\./],
  "A use after free": [/scf\.for.*memref\.dealloc/s],
  "Replace a type": [/\(f32, struct<"id", \(i32\)>/],
  "Distinct attributes": [/llvm\.add %ab, %a : i32/],
  "Memref elements": [/llvm\.mlir\.constant\(128 : index\) : i32/],
};

test("each example of the gallery makes its point", async ({ page, site }) => {
  await open(page, site.url);
  await press(page, "Examples");
  const titles = page.locator(":popover-open .item > span");
  await expect(titles).toHaveCount(Object.keys(POINTS).length);
  expect((await titles.allTextContents()).sort()).toEqual(Object.keys(POINTS).sort());
  for (const title of await titles.all()) await expect(title).toBeInViewport();
  await page.keyboard.press("Escape");

  for (const [title, [kept, gone]] of Object.entries(POINTS)) {
    await press(page, "Examples", title);
    // The editor shows only the lines in view.
    await expect(async () => {
      await press(page, "Copy output");
      const text = await clipboard(page);
      expect(text, title).toMatch(kept);
      if (gone) expect(text, title).not.toMatch(gone);
    }).toPass({ timeout: 20_000 });
    await expect(page.getByText("No problems"), title).toBeVisible();
  }
});

test("the examples that promise LLVM IR give it", async ({ page, site }) => {
  await open(page, site.url);
  await tab(page, "LLVM IR");
  for (const title of Object.keys(POINTS).filter((title) => title.endsWith("LLVM IR"))) {
    await press(page, "Examples", title);
    await expect(editor(page, "LLVM IR"), title).toContainText("define");
  }
});

test("what an example says of itself can be read without scrolling", () => {
  for (const name of readdirSync("static/examples").filter((name) => name.endsWith(".mlir"))) {
    const comments = exampleFile(name).match(/^ *\/\/.*/gm) ?? [];
    expect(
      comments.filter((line) => line.length > COLUMNS),
      name,
    ).toEqual([]);
  }
});
