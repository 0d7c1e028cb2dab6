import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { clipboard, diagnostics, expect, open, output, press, test, write } from "./fixtures.ts";

const example = (extension: string) => readFileSync(`static/examples/complex.${extension}`, "utf8");
const editor = (scope: Page | Locator, name: string) => scope.getByRole("textbox", { name, exact: true });
const REWRITTEN = "cmath.mul %p, %q : !cmath.complex<f32>";

test("a dialect and patterns are typed, checked, linked and kept", async ({ page, site, browser }) => {
  await open(page, site.url);
  await expect(editor(page, "Dialect")).toHaveCount(0);
  await write(page, example("mlir"));
  await press(page, "Add dialect");
  await expect(editor(page, "Dialect")).toBeFocused();
  await page.keyboard.insertText(example("irdl"));
  await expect(output(page)).toContainText("arith.mulf");
  await press(page, "Add patterns");
  await expect(editor(page, "Patterns")).toBeFocused();
  await page.keyboard.insertText(example("pdll"));
  await press(page, "Apply them");
  await expect(output(page)).toContainText(REWRITTEN);
  await expect(editor(page, "Patterns").locator(".tok-keyword").first()).toHaveText("Pattern");

  for (const name of ["Dialect", "Patterns"]) {
    await editor(page, name).press("ControlOrMeta+End");
    await page.keyboard.type("oops");
    await expect(page.locator(".cm-lintRange-error")).toHaveCount(1);
    await expect(editor(page, name).locator(".cm-lintRange-error")).toHaveText("oops");
    await diagnostics(page).getByText(`${name.toLowerCase()} `).last().click();
    await page.keyboard.press("Backspace");
    await expect(page.getByText("No problems")).toBeVisible();
  }

  await press(page, "Share", "Copy link");
  await expect(page.getByText("Link copied.")).toBeVisible();
  const other = await browser.newPage();
  await open(other, await clipboard(page));
  await expect(output(other)).toContainText(REWRITTEN);
  await other.close();

  await page.reload();
  await expect(output(page)).toContainText(REWRITTEN);
  await expect(editor(page, "Patterns")).toContainText("MultiplyBeforeNorm");
});

test("an empty editor closes", async ({ page, site }) => {
  await open(page, site.url);
  await press(page, "Add patterns", "Close patterns");
  await expect(editor(page, "Patterns")).toHaveCount(0);
});

test("the elements of the tutorial carry its dialect and patterns", async ({ page, site }) => {
  await page.goto(`${site.url}docs/tutorial.html`);
  const last = page.locator("irlab-playground").last();
  await last.scrollIntoViewIfNeeded();
  await expect(output(last)).toContainText("arith.shli");
  await expect(editor(last, "Dialect")).toContainText("irdl.dialect @calc");
});
