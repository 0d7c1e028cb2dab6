// The logs are those that mlir-opt 22 wrote, in tests/logs.

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { editor, expect, list, open, output, press, tab, test, view, write } from "./fixtures.ts";

const log = (name: string) => readFileSync(`tests/logs/${name}.log`, "utf8");
const rows = (page: Page) => list(page, "Dumps").getByRole("button");
const marked = (page: Page, kind: string) => editor(page, "Change").locator(kind);

test.beforeEach(({ page, site }) => open(page, site.url));

for (const name of ["after", "generic", "before"]) {
  test(`the log "${name}" blames the pass that did it, and a removed op is one line`, async ({ page }) => {
    await write(page, log(name));
    await press(list(page, "Dumps"), /^affine-loop-tile.*@fill/);
    await expect(marked(page, ".added").first()).toContainText(/affine\.for|step/);
    await expect(rows(page).filter({ hasText: "sccp" })).toContainText("no change");

    await press(list(page, "Dumps"), /^cse.*@square/);
    await expect(marked(page, ".removed")).toHaveText([/arith\.muli/]);
    await expect(marked(page, ".rewired")).toHaveText([/arith\.addi/]);
    await expect(marked(page, ".added")).toHaveCount(0);

    await rows(page).first().click();
    await expect(view(page).getByRole("status")).toContainText("nothing to compare it with");
  });
}

test("rows are filtered by function, and so is a change of the module", async ({ page }) => {
  await write(page, log("after"));
  await page.getByRole("combobox", { name: "Function" }).selectOption("@fill");
  await expect(rows(page)).toHaveText([
    /^symbol-dce/,
    /^affine-loop-tile.*@fill/,
    /^cse.*@fill/,
    /^lower-affine.*@fill/,
  ]);
  await rows(page).last().click();
  await expect(editor(page, "Change")).toContainText("scf.for");
  await expect(editor(page, "Change")).not.toContainText("@square");

  await page.keyboard.press("ArrowUp");
  await tab(page, "Output");
  await expect(page.locator(".point")).toHaveText("after cse");
  await expect(output(page)).toContainText(/@fill.*affine\.for.*affine\.for/);
  await expect(output(page)).not.toContainText("addf");
});

test("errors and the final output are no part of a dump", async ({ page }) => {
  const error = "program.txt:3:1: error: it cannot be\n  return\n  ^\n";
  await write(page, log("after").replaceAll("// -----// IR", `${error}// -----// IR`));
  await expect(page.locator(".parts")).toHaveText("9 dumps");
  await expect(page.locator(".status")).toHaveText(/^\d+ warnings$/);
  await page.getByRole("checkbox", { name: "Changes" }).check();
  await expect(rows(page)).toHaveText([/^cse.*@square/, /^affine-loop-tile/, /^cse.*@fill/, /^lower-affine/]);
  await rows(page).last().click();
  await expect(editor(page, "Change")).toContainText("scf.for");
  await expect(marked(page, ".added").filter({ hasText: /module|error/ })).toHaveCount(0);
});

test("the pass that failed is shown first", async ({ page }) => {
  await write(page, log("failure"));
  await expect(list(page, "Dumps").locator("[aria-current=true]")).toContainText(/test-pass-failure.*failed/);
});
