import type { Page } from "@playwright/test";
import { editor, expect, input, list, open, press, tab, test, typePasses, view, write } from "./fixtures.ts";

const side = (page: Page, name: string) => page.getByRole("region", { name: `Run of the ${name}` });

const SQUARES = `func.func @squares(%row: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %same = arith.addi %row, %row : tensor<2x2xi32>
  %twice = arith.addi %row, %row : tensor<2x2xi32>
  %product = arith.muli %same, %twice : tensor<2x2xi32>
  return %product : tensor<2x2xi32>
}
func.func @endless() {
  cf.br ^again
^again:
  "other.loop"() ({}) : () -> ()
  cf.br ^again
}`;

test("a function runs as its arguments are typed, and each pass gets a verdict", async ({ page, site }) => {
  await open(page, site.url);
  await write(page, SQUARES);
  await typePasses(page, "cse");
  await tab(page, "Run");
  await editor(page, "Arguments").fill("dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>");
  for (const name of ["input", "output"])
    await expect(side(page, name).getByRole("cell")).toHaveText(["4", "16", "36", "64"]);
  await expect(view(page).locator("mark")).toHaveCount(0);

  await input(page).getByText("%twice").first().hover();
  await expect(page.locator(".meaning")).toContainText("dense<[[2, 4], [6, 8]]>");

  await editor(page, "Arguments").fill("1");
  await expect(side(page, "input")).toContainText("must be of type tensor<2x2xi32>");

  await expect(
    list(page, "Passes").getByRole("img", { name: /Compared 1 of 2 functions: no difference/ }),
  ).toBeVisible();
  await press(page, /Show the IR after cse/);
  await expect(list(page, "Passes")).toContainText("@endless is not compared: other.loop cannot be run");
});

test("a wrong pattern is caught, and leads to its step and to its input", async ({ page, site }) => {
  await open(page, site.url);
  await press(page, "Examples", "A pattern that is wrong");
  await expect(list(page, "Passes")).toContainText("given -1 : i32, the result was 0 : i32, and is now -1 : i32");
  await press(page, "Show the step");
  await expect(view(page)).toContainText("HalveByShift");
  await press(page, "Run this input");
  await expect(editor(page, "Arguments")).toHaveValue("-1 : i32");
  await expect(side(page, "input").getByRole("cell")).toHaveText("0");
  await expect(side(page, "output").locator("mark")).toHaveText("-1");
});

test("a use after free is traced to its buffer", async ({ page, site }) => {
  await open(page, site.url);
  await press(page, "Examples", "A use after free");
  await tab(page, "Run");
  await expect(side(page, "input").locator("p")).toHaveText([
    /use after free line 5/,
    /freed here line 14/,
    /allocated here line 10/,
    /called from here, in @main line 15/,
  ]);
});

test("the passes of a pasted log get verdicts", async ({ page, site }) => {
  const dump = (pass: string, op: string) => `// -----// IR Dump After ${pass} //----- //
func.func @f(%x: i8, %y: i8) -> i8 {
  %z = arith.${op} : i8
  return %z : i8
}
`;
  await open(page, site.url);
  await write(page, dump("A (a)", "addi %x, %y") + dump("B (b)", "addi %y, %x") + dump("C (c)", "subi %y, %x"));
  await expect(list(page, "Dumps").getByRole("img", { name: /no difference/ })).toHaveCount(1);
  await expect(list(page, "Dumps")).toContainText("c changes the meaning of @f");
});
