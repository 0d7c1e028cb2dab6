import {
  clipboard,
  diagnostics,
  editor,
  exampleFile,
  expect,
  open,
  output,
  press,
  tab,
  test,
  typePasses,
  write,
} from "./fixtures.ts";

const REWRITTEN = "cmath.mul %p, %q : !cmath.complex<f32>";

test("a dialect and patterns are typed, checked, linked and kept", async ({ page, site, browser }) => {
  await open(page, site.url);
  await write(page, exampleFile("complex.mlir"));
  await tab(page, "Dialect");
  await editor(page, "Dialect").focus();
  await page.keyboard.insertText(exampleFile("complex.irdl"));
  await expect(output(page)).toContainText("arith.mulf");
  await tab(page, "Patterns");
  await editor(page, "Patterns").focus();
  await page.keyboard.insertText(exampleFile("complex.pdll"));
  await press(page, "Apply them");
  await expect(output(page)).toContainText(REWRITTEN);
  await expect(editor(page, "Patterns").locator(".tok-keyword").first()).toHaveText("Pattern");

  for (const name of ["Dialect", "Patterns"]) {
    await tab(page, name);
    await editor(page, name).press("ControlOrMeta+End");
    await page.keyboard.type("oops");
    await expect(page.locator(".cm-lintRange-error")).toHaveCount(1);
    await expect(editor(page, name).locator(".cm-lintRange-error")).toHaveText("oops");
    await tab(page, "Program");
    await diagnostics(page).getByText(`${name.toLowerCase()} `).last().click();
    await expect(editor(page, name)).toBeFocused();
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
  await tab(page, "Patterns");
  await expect(editor(page, "Patterns")).toContainText("MultiplyBeforeNorm");
});

test("slips in patterns and in a format are marked where they stand", async ({ page, site }) => {
  await open(page, site.url);
  await tab(page, "Patterns");
  await write(
    page,
    "Pattern => erase op<arth.addi>;\nPattern => erase op<arith.constant> {valeu = _: Attr};",
    "Patterns",
  );
  await expect(editor(page, "Patterns").locator(".cm-lintRange-warning")).toHaveText(["arth.addi", "valeu"]);
  await press(page, "Change to arith.addi", "Change to value");
  await expect(page.getByText("No problems")).toBeVisible();

  await tab(page, "Dialect");
  await write(
    page,
    'irdl.dialect @d {\n  irdl.operation @a attributes {\n    irlab.format = "$no attr-dict"\n  } {}\n}',
    "Dialect",
  );
  await expect(editor(page, "Dialect").locator(".cm-lintRange-error")).toHaveText("irlab.format");
});

test("the elements of the tutorial carry its dialect and patterns", async ({ page, site }) => {
  await page.goto(`${site.url}docs/tutorial.html`);
  const last = page.locator("irlab-playground").last();
  await last.scrollIntoViewIfNeeded();
  await expect(output(last)).toContainText("arith.shli");
  await expect(editor(last, "Dialect")).toContainText("irdl.dialect @calc");
});

test("patterns that join canonicalize are not reported as idle", async ({ page, site }) => {
  await open(page, site.url);
  await press(page, "Examples", "Toy, from calls");
  await typePasses(page, "cse");
  await expect(page.getByText("No pass applies your patterns")).toBeVisible();
  await typePasses(page, "canonicalize");
  await expect(page.getByText("No pass applies your patterns")).toBeHidden();
});
