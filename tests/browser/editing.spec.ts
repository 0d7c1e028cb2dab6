import type { Page } from "@playwright/test";
import { diagnostics, expect, input, open, output, pipeline, press, test, write } from "./fixtures.ts";

/** Its last op is unfinished. */
const BROKEN = `func.func @f(%size: index, %buffer: memref<?xf32>) {
  %value = memref.load %buffer[%size] : memref<?xf32>
  %twice = arith.addf %value, %value : f32
  %rest = arith.mulf %twice,
}`;

const token = (page: Page, text: string) => input(page).getByText(text, { exact: true });

test.beforeEach(async ({ page, site }) => {
  await open(page, site.url);
  await write(page, BROKEN);
  await expect(diagnostics(page)).toContainText("error");
});

test("hover gives a value's type, and an op's summary and syntax", async ({ page }) => {
  await token(page, "%twice").last().hover();
  await expect(page.locator(".meaning")).toContainText("%twice : f32");
  await token(page, "arith.addf").click();
  await page.mouse.move(0, 0);
  await page.keyboard.press("F1");
  await expect(page.locator(".meaning")).toContainText(/Adds.*%a, %b/);
});

test("a hover shows markup as text", async ({ page }) => {
  await write(page, '#note = "<img src=x>"\n"a.b"() {x = #note} : () -> ()');
  await token(page, "#note").last().hover();
  await expect(page.locator(".meaning")).toHaveText('#note = "<img src=x>"');
});

test("the uses of a name are marked, and lead to its definition", async ({ page }) => {
  await token(page, "%value").last().click();
  await expect(input(page).locator(".use")).toHaveCount(3);
  await page.keyboard.press("F12");
  await expect(input(page).locator(".cm-activeLine")).toContainText("memref.load");
});

test("values, types, ops and passes are completed", async ({ page }) => {
  const complete = async (typed: string, option: string) => {
    await page.keyboard.type(typed);
    await page.getByRole("option", { name: option }).first().click();
  };
  await input(page).press("ArrowUp");
  await input(page).press("End");
  await complete(" %va", "%value");
  await complete(" : f3", "f32");
  await complete("\nfunc.ret", "func.return");
  await expect(page.getByText("No problems")).toBeVisible();
  await page.keyboard.type("\narith.neg");
  await expect(page.getByText("Flips the sign of a float")).toBeInViewport({ ratio: 0.9 });

  await press(page, "Type passes");
  await pipeline(page).fill("cse,canoni");
  await press(page, "Complete to canonicalize");
  await expect(pipeline(page)).toHaveValue(/^cse,\s*canonicalize$/);
  await page.keyboard.type(",symb");
  await expect(page.getByRole("button", { name: "Complete to symbol-dce" })).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(pipeline(page)).toHaveValue(/^cse,\s*canonicalize,symbol-dce$/);
});

test("formatting keeps comments, and can be undone", async ({ page }) => {
  await write(page, "func.func @f() {\n// why\n      %x=oops\n}");
  await press(page, "Format");
  await expect.poll(() => input(page).innerText()).toContain("\n  // why\n  %x = oops\n}");
  await input(page).press("ControlOrMeta+z");
  await expect(input(page)).toContainText("%x=oops");
});

test("regions and long constants fold", async ({ page }) => {
  const values = Array.from({ length: 40 }, (_, at) => 1000 + at);
  await write(page, `%c = arith.constant dense<[${values}]> : tensor<40xi32>\n${BROKEN}`);
  const folds = page.locator(".input [title='Fold line']:visible");
  await expect(folds).toHaveCount(2);
  await folds.first().click();
  await expect(input(page)).toContainText("dense<⋯> : tensor");
  await folds.first().click();
  await expect(input(page)).toContainText("{⋯}");
});

test("old and mistyped names are mended by a click", async ({ page }) => {
  await write(page, "func @f(%x: i32) -> i32 {\n  %y = arith.adi %x, %x : i32\n  func.return %y : i32\n}");
  await press(page, "Change to func.func", "Change to arith.addi");
  await expect(output(page)).toContainText("%y = arith.addi %x, %x");
});

test("Tab accepts a completion, and otherwise leaves the editor", async ({ page }) => {
  await input(page).press("ArrowUp");
  await input(page).press("End");
  await page.keyboard.type(" %va");
  await expect(page.getByRole("option", { name: "%value" })).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(input(page)).toContainText("%twice, %value");
  await page.keyboard.press("Tab");
  await expect(input(page)).not.toBeFocused();
});

test("hover and F12 find the function of the caller's own module", async ({ page }) => {
  const module = (type: string) =>
    `module {\n  func.func private @twin(${type})\n  func.func @f(%x: ${type}) {\n    call @twin(%x) : (${type}) -> ()\n    return\n  }\n}\n`;
  await write(page, module("i8") + module("f32"));
  await token(page, "@twin").last().hover();
  await expect(page.locator(".meaning")).toHaveText("func.func private @twin(f32)");
  await token(page, "@twin").last().click();
  await expect(input(page).locator(".use")).toHaveCount(2);
  await page.keyboard.press("F12");
  await expect(input(page).locator(".cm-activeLine")).toContainText("@twin(f32)");
});

test("formatting changes no meaning, and leaves the cursor where it is", async ({ page }) => {
  const ops = ['"a.b"() {u = #foo.u<http://a>} : () -> ()', "a.map x=>y", "// here", "return"];
  await write(page, `func.func @f() {\n${ops.join("\n")}\n      }`);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  await press(page, "Format");
  await expect.poll(() => input(page).innerText()).toBe(`func.func @f() {\n  ${ops.join("\n  ")}\n}`);
  await page.keyboard.type("|");
  await expect(input(page)).toContainText("// her|e");
});

test("each fix that is offered mends", async ({ page }) => {
  await write(
    page,
    `func.func @f(%n: index, %x: i32) -> i32 {
  %sum = scf.for %i = %n to %n step %n iter_args(%acc = %x) -> i32 {
    %a = arith.add %acc, %x : i32
    %b = arth.subi %a, %x : i32
    %c = arith.muli %b, %ac : i32
    yield %c : i32
  }
  retrun %sum : i32
}`,
  );
  for (const name of ["arith.addi", "scf.yield", "return", "%acc", "arith.subi"])
    await press(page, `Change to ${name}`);
  await expect(page.getByText("No problems")).toBeVisible();
});

test("a line is coloured anew as it is edited", async ({ page }) => {
  await write(page, "%c = arith.constant dense<0x1F> : tensor<2x?xi32>");
  await expect(input(page).locator(".tok-number")).toHaveText(["0x1F", "2x?x"]);
  await expect(input(page).locator(".tok-typeName")).toHaveText(["tensor", "i32"]);
  await expect(async () => {
    await page.keyboard.press("ControlOrMeta+/");
    await expect(input(page).locator(".tok-comment")).toContainText("// %c", { timeout: 1000 });
  }).toPass();
  await expect(input(page).locator(".tok-number")).toHaveCount(0);
});

test("the colours stay on their words when the text changes out of sight", async ({ page }) => {
  const declarations = Array.from({ length: 500 }, (_, at) => `func.func private @f${at}()`);
  await write(page, declarations.join("\n"));
  await expect(output(page)).toContainText("@f0()");
  // Moving the cursor scrolls the output to what comes of its line, so that goes first.
  await input(page).press("ControlOrMeta+Home");
  await expect(output(page).locator(".lit")).toContainText("@f0()");
  await page.locator(".output .cm-scroller").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await expect(output(page).locator(".tok-className").last()).toHaveText("@f499");
  await page.keyboard.insertText("func.func private @first()\n");
  await expect(page.locator(".output .cm-lineNumbers")).toContainText("503");
  await expect(output(page).locator(".tok-className").last()).toHaveText("@f499");
});

test("a bracket in a comment or a string matches none of the program", async ({ page }) => {
  await write(page, 'func.func @f() {\n  // an open {\n  "a.b"() {text = "{"} : () -> ()\n  return\n}');
  await expect(input(page).locator(".cm-line:has(.cm-matchingBracket)")).toHaveText(["func.func @f() {", "}"]);
});
