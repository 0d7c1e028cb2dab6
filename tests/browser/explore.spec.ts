import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import {
  diagnostics,
  doubling,
  expect,
  injectFaults,
  input,
  line,
  list,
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

const change = (page: Page) => page.getByRole("textbox", { name: "Change" });
const account = (page: Page) => view(page).getByRole("status");

test.describe("on the first example", () => {
  test.beforeEach(({ page, site }) => open(page, site.url));

  test("each pass says what it did, and a click shows the IR after it", async ({ page }) => {
    await typePasses(page, "canonicalize,llvm.func(sccp),symbol-dce,cse");
    await expect(list(page, "Passes").locator(".outcome")).toHaveText(["14 → 6", "not run", "no change", "6 → 5"]);
    await expect(output(page)).not.toContainText("%right");
    await press(page, "Show the IR after canonicalize");
    await expect(output(page)).toContainText("%right = arith.muli %x, %factor");
    await expect(page.locator(".point")).toHaveText("after canonicalize");

    await press(page, "Show the IR after cse", "Show its changes");
    await expect(account(page)).toHaveText("arith.muli −1");
    await expect(change(page).locator(".removed")).toHaveText([/%right = /]);
    await expect(change(page).locator(".rewired")).toHaveAttribute("data-note", "was %right");
  });

  test("a failing pass shows the IR that it was given", async ({ page }) => {
    await typePasses(page, "canonicalize,apply-once{op=99}");
    await tab(page, "Changes");
    await expect(account(page)).toContainText("This pass failed");
    await expect(change(page)).toContainText("arith.constant 42");
    await tab(page, "Output");
    await press(page, "Show the IR after apply-once");
    await expect(page.locator(".point")).toContainText("which failed");
    await expect(output(page)).toContainText("%right");
  });

  test("the keyboard goes through the steps, and a pattern can be switched off", async ({ page }) => {
    await tab(page, "Changes");
    await list(page, "Steps").getByRole("button", { name: "Whole pass" }).focus();
    await page.keyboard.press("ArrowDown");
    await expect(account(page)).toContainText("fold on arith.muli");
    await expect(change(page).locator(".removed")).toHaveText(["%factor = arith.muli %six, %seven : i32"]);
    await expect(change(page).locator(".added")).toHaveText(["%factor = arith.constant 42 : i32"]);
    await page.keyboard.press("ArrowUp");
    await expect(account(page)).toContainText("scf.if −1");

    await press(list(page, "Steps"), /scf\.if/);
    await expect(account(page)).toContainText("=>");
    await page.getByRole("button", { name: "Switch off" }).dblclick();
    await passes(page).toMatch(/^canonicalize\{disable-patterns=\w+\},cse$/);
  });

  test("an op says which step removed it, or why nothing rewrites it", async ({ page }) => {
    await tab(page, "Why not?");
    await line(input(page), "%same = ").click();
    await expect(
      page.getByRole("heading", { name: "arith.addi on line 10 of the input is not in the result" }),
    ).toBeVisible();
    await press(list(page, "What happened"), /Step \d+ of canonicalize/);
    await expect(change(page).locator(".removed").first()).toContainText("%same = arith.addi");

    await tab(page, "Output");
    await line(output(page), "arith.muli").click();
    await tab(page, "Why not?");
    await expect(list(page, "Rewrites")).toContainText(
      /erase-dead-op.*No: its result is used.*fold.*No: not all its operands/,
    );
  });

  test("a click applies one rewrite to one op", async ({ page }) => {
    await typePasses(page, "");
    await tab(page, "Why not?");
    await page
      .getByRole("combobox", { name: "Op of the output" })
      .selectOption({ label: "5: %factor = arith.muli %six, %seven : i32" });
    await page.getByRole("button", { name: "Apply fold" }).dblclick();
    await passes(page).toBe("apply-once{op=4 pattern=fold}");
    await tab(page, "Output");
    await expect(output(page)).toContainText("%factor = arith.constant 42");
    await expect(output(page)).toContainText("scf.if");
  });

  test("pointing at an op lights where it came from, and what came of it", async ({ page }) => {
    await line(output(page), "arith.muli").hover();
    await expect(input(page).locator(".lit")).toHaveText([/%left =/, /%right =/]);
    await line(input(page), "%factor =").hover();
    await expect(output(page).locator(".lit")).toHaveText([/arith.constant 42/]);
  });

  test("graphs are linked to the text, and export as SVG in which text stays text", async ({ page }) => {
    const markup = "</text><script>alert(1)</script>";
    await write(
      page,
      `func.func @f(%c: i1) {\n"a.b"() {x = "${markup}"} : () -> ()\ncf.cond_br %c, ^yes, ^no\n^yes:\n"a.c"(%c) : (i1) -> ()\nreturn\n^no:\nreturn\n}`,
    );
    await tab(page, "Graphs");
    const graph = page.getByLabel("Control flow of @f");
    await expect(graph.getByRole("button")).toHaveCount(3);
    await expect(graph.locator(".arrow")).toHaveCount(2);
    await graph.getByRole("button", { name: /^\^no/ }).dblclick();
    await expect(output(page).locator(".cm-activeLine")).toContainText("^no");
    await tab(page, "Graphs");
    await line(input(page), '"a.c"').click();
    await expect(graph.locator("[aria-current=true]")).toContainText("^yes");

    const [saved] = await Promise.all([page.waitForEvent("download"), press(page, "Export SVG")]);
    const svg = readFileSync(await saved.path(), "utf8");
    expect(svg).toContain('xmlns="http://www.w3.org/2000/svg"');
    expect(svg).toContain("&lt;script&gt;");
    expect(svg).not.toContain("<script");

    await typePasses(page, "cse");
    await press(page, "Data flow");
    await expect(page.getByLabel("Data flow of @f").locator(".arrow")).toHaveText(["%c", "%c"]);
  });

  test("a large graph opens whole, can be zoomed and moved, and has the output's names", async ({ page }) => {
    const sums = Array.from({ length: 150 }, (_, at) => `%v${at + 1} = arith.muli %v${at}, %v${at >> 1} : i32`);
    await write(page, `func.func @f(%v0: i32) -> i32 {\n${sums.join("\n")}\nreturn %v150 : i32\n}`);
    await page.getByRole("checkbox", { name: "Exactly as mlir-opt" }).check();
    await tab(page, "Graphs");
    await press(page, "Data flow");
    const graph = page.getByLabel("Data flow of @f");
    const nodes = graph.getByRole("button");
    await expect(nodes.nth(1)).toHaveText("%0 = arith.muli %arg0, %arg0 : i32");
    await expect(graph.locator(".arrow").first()).toHaveText("%arg0");
    const isWhole = async () => {
      for (const node of [nodes.first(), nodes.last()]) await expect(node).toBeInViewport({ ratio: 0.9 });
    };
    const box = async () => (await nodes.nth(75).boundingBox()) ?? { x: 0, width: 0 };
    await isWhole();

    const fitted = await box();
    await page.getByRole("button", { name: "Zoom in" }).dblclick();
    expect((await box()).width).toBeGreaterThan(fitted.width * 1.7);
    await graph.hover();
    await page.mouse.wheel(0, -300);
    await expect.poll(async () => (await box()).width).toBeGreaterThan(fitted.width * 2.6);
    const zoomed = await box();
    await page.mouse.down();
    await page.mouse.move(900, 300);
    await page.mouse.up();
    expect((await box()).x).toBeLessThan(zoomed.x - 50);
    await press(page, "Fit");
    await isWhole();
  });

  test("a pattern without a name is applied, and switched off", async ({ page }) => {
    await tab(page, "Patterns");
    await write(page, "Pattern => replace op<arith.addi>(x: Value, x) with x;", "Patterns");
    await tab(page, "Program");
    await line(input(page), "%sum =").click();
    await tab(page, "Why not?");
    await press(page, "Apply pattern on line 1");
    await expect(list(page, "Passes").locator(".outcome")).toHaveText(["14 → 6", "6 → 5", "5 → 4"]);

    await typePasses(page, "canonicalize,cse,apply-patterns");
    await press(page, "Show the IR after apply-patterns", "Show its changes", /1 pattern on line 1/, "Switch off");
    await expect(list(page, "Passes").locator(".outcome").last()).toHaveText("no change");
  });

  test("a pattern that the inliner fires is switched off there too", async ({ page }) => {
    await typePasses(page, "inline,canonicalize");
    await passes(page).toBe("inline,canonicalize");
    await expect(list(page, "Passes").locator(".outcome").last()).toHaveText("no change");
    await tab(page, "Changes");
    await press(list(page, "Steps"), /scf\.if/);
    const name = await account(page).locator(".name").innerText();
    await press(page, "Switch off");
    await passes(page).toBe(`inline{disable-patterns=${name}},canonicalize{disable-patterns=${name}}`);
    await expect(list(page, "Steps")).not.toContainText(name);
  });

  test("after a pass fails, no answer is about an op of the old output", async ({ page }) => {
    await line(output(page), "arith.muli").click();
    await typePasses(page, "apply-once{op=99}");
    await tab(page, "Why not?");
    await expect(view(page)).toContainText("This run has no output");
    await line(input(page), "%same = ").click();
    await expect(view(page).getByRole("heading", { level: 2 })).toHaveText(
      "arith.addi on line 10 of the input is in what apply-once was given",
    );
    await expect(view(page).getByRole("button", { name: "Apply" })).toHaveCount(0);
  });

  test("ten thousand steps can be reached in any order", async ({ page }) => {
    const sums = Array.from({ length: 5000 }, (_, at) => `%v${at + 1} = arith.addi %v${at}, %one : i32`);
    await write(
      page,
      `func.func @f() -> i32 {\n%v0 = arith.constant 0 : i32\n%one = arith.constant 1 : i32\n${sums.join("\n")}\nreturn %v5000 : i32\n}`,
    );
    await expect(output(page)).toContainText("constant 5000");
    await tab(page, "Changes");
    const slider = page.getByRole("slider", { name: "Step" });
    expect(Number(await slider.getAttribute("max"))).toBeGreaterThanOrEqual(10_000);
    for (const step of [9000, 20, 4000]) {
      await slider.fill(`${step}`);
      await expect(list(page, "Steps").locator("[aria-current=true] .number")).toHaveText(`${step}`);
      await expect(change(page).locator(".removed").first()).toBeInViewport();
    }
  });

  test("a conversion shows what it built, and why it undid that", async ({ page }) => {
    await press(page, "Examples", "A rewrite that is undone");
    await tab(page, "Changes");
    await press(page, "Next rollback");
    await expect(account(page)).toContainText(/ByShift.*Undone, because it leaves toy.shift/);
    await expect(change(page).locator(".removed")).toContainText(["toy.shift"]);
    await press(page, "Previous step");
    await expect(change(page).locator(".added")).toContainText(["toy.shift"]);
  });
});

test("a long run names its pass, and can be cancelled", async ({ page, site }) => {
  await injectFaults(page);
  await open(page, site.url);
  await write(page, doubling(2, "spin"));
  await expect(page.getByText("Running cse")).toBeVisible();
  await press(page, "Cancel");
  await expect(diagnostics(page)).toContainText("The run was cancelled");
  await write(page, doubling(3));
  await expect(output(page)).toContainText("constant 6");
});
