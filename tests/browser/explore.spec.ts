import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import {
  diagnostics,
  doubling,
  expect,
  injectFaults,
  input,
  open,
  output,
  pipeline,
  press,
  test,
  write,
} from "./fixtures.ts";

const change = (page: Page) => page.getByRole("textbox", { name: "Change" });
const account = (page: Page) => page.getByRole("region", { name: "Explore" }).getByRole("status");
const list = (page: Page, name: string) => page.getByRole("list", { name, exact: true });
const line = (editor: ReturnType<typeof input>, text: string) => editor.locator(".cm-line", { hasText: text }).first();

test.describe("on the first example", () => {
  test.beforeEach(({ page, site }) => open(page, site.url));

  test("the timeline has a stage for each pass, and dims those that changed nothing", async ({ page }) => {
    await pipeline(page).fill("canonicalize,symbol-dce,cse");
    await press(page, "Timeline");
    await expect(list(page, "Stages").getByRole("button")).toHaveText([
      /14 → 6 ops · [\d.]+ ms/,
      /no change/,
      /6 → 5 ops/,
    ]);
    await expect(list(page, "Stages").locator(".idle")).toContainText("symbol-dce");
    await press(list(page, "Stages"), "cse");
    await expect(account(page)).toHaveText("arith.muli −1");
    await expect(change(page).locator(".rewired")).toHaveText(["%sum = arith.addi %left, %left : i32"]);
  });

  test("a failing pass shows the IR that it was given", async ({ page }) => {
    await pipeline(page).fill("canonicalize,apply-once{op=99}");
    await press(page, "Timeline");
    await expect(account(page)).toContainText("This pass failed");
    await expect(change(page)).toContainText("arith.constant 42");
  });

  test("the keyboard goes through the steps, and a pattern can be switched off", async ({ page }) => {
    await press(page, "Timeline");
    await list(page, "Steps").getByRole("button", { name: "Whole pass" }).focus();
    await page.keyboard.press("ArrowDown");
    await expect(account(page)).toContainText("fold on arith.muli");
    await expect(change(page).locator(".removed")).toHaveText(["%factor = arith.muli %six, %seven : i32"]);
    await expect(change(page).locator(".added")).toHaveText(["%factor = arith.constant 42 : i32"]);
    await page.keyboard.press("ArrowUp");
    await expect(account(page)).toContainText("scf.if −1");

    await press(list(page, "Steps"), /scf\.if/);
    await expect(account(page)).toContainText("=>");
    await press(page, "Switch off");
    await expect(pipeline(page)).toHaveValue(/^canonicalize\{disable-patterns=\w+\},cse$/);
  });

  test("an op says which step removed it, or why nothing rewrites it", async ({ page }) => {
    await press(page, "Why not?");
    await line(input(page), "%same = ").click();
    await expect(
      page.getByRole("heading", { name: "arith.addi on line 10 of the input is not in the result" }),
    ).toBeVisible();
    await press(list(page, "What happened"), /Step \d+ of canonicalize/);
    await expect(change(page).locator(".removed").first()).toContainText("%same = arith.addi");

    await press(page, "Why not?");
    await line(output(page), "arith.muli").click();
    await expect(list(page, "Rewrites")).toContainText(
      /erase-dead-op.*No: its result is used.*fold.*No: not all its operands/,
    );
  });

  test("a click applies one rewrite to one op", async ({ page }) => {
    await pipeline(page).fill("");
    await press(page, "Why not?");
    await line(output(page), "%factor = arith.muli").click();
    await press(page, "Apply fold");
    await expect(output(page)).toContainText("%factor = arith.constant 42");
    await expect(output(page)).toContainText("scf.if");
  });

  test("pointing at an op lights where it came from, and what came of it", async ({ page }) => {
    await line(output(page), "arith.muli").hover();
    await expect(input(page).locator(".lit")).toHaveText([/%left =/, /%right =/]);
    await line(input(page), "%factor =").hover();
    await expect(output(page).locator(".lit")).toHaveText([/arith.constant 42/]);
  });

  test("a pasted log opens as its stages", async ({ page }) => {
    const dump = (pass: string, half: number) => `// -----// IR Dump After ${pass} //----- //\n${doubling(half)}\n`;
    await write(page, dump("CSE (cse)", 3) + dump("Tile (tile)", 3) + dump("Scale (scale)", 4));
    await expect(list(page, "Stages").getByRole("button")).toHaveText([/CSE/, /Tile.*no change/, /Scale/]);
    await press(list(page, "Stages"), "Scale");
    await expect(change(page).locator(".added")).toHaveText([/constant 4/]);
  });

  test("graphs are linked to the text, and export as SVG in which text stays text", async ({ page }) => {
    const markup = "</text><script>alert(1)</script>";
    await write(
      page,
      `func.func @f(%c: i1) {\n"a.b"() {x = "${markup}"} : () -> ()\ncf.cond_br %c, ^yes, ^no\n^yes:\n"a.c"(%c) : (i1) -> ()\nreturn\n^no:\nreturn\n}`,
    );
    await press(page, "Control flow");
    const graph = page.getByLabel("Control flow of @f");
    await expect(graph.getByRole("button")).toHaveCount(3);
    await expect(graph.locator(".arrow")).toHaveCount(2);
    await graph.getByRole("button", { name: /^\^no/ }).press("Enter");
    await expect(output(page).locator(".cm-activeLine")).toContainText("^no");
    await line(output(page), '"a.c"').click();
    await expect(graph.locator("[aria-current=true]")).toContainText("^yes");

    const [saved] = await Promise.all([page.waitForEvent("download"), press(page, "Export SVG")]);
    const svg = readFileSync(await saved.path(), "utf8");
    expect(svg).toContain('xmlns="http://www.w3.org/2000/svg"');
    expect(svg).toContain("&lt;script&gt;");
    expect(svg).not.toContain("<script");

    await pipeline(page).fill("cse");
    await press(page, "Data flow");
    await expect(page.getByLabel("Data flow of @f").locator(".arrow")).toHaveText(["%c", "%c"]);
  });

  test("ten thousand steps can be reached in any order", async ({ page }) => {
    const sums = Array.from({ length: 5000 }, (_, at) => `%v${at + 1} = arith.addi %v${at}, %one : i32`);
    await write(
      page,
      `func.func @f() -> i32 {\n%v0 = arith.constant 0 : i32\n%one = arith.constant 1 : i32\n${sums.join("\n")}\nreturn %v5000 : i32\n}`,
    );
    await expect(output(page)).toContainText("constant 5000");
    await press(page, "Timeline");
    const slider = page.getByRole("slider", { name: "Step" });
    expect(Number(await slider.getAttribute("max"))).toBeGreaterThanOrEqual(10_000);
    for (const step of [9000, 20, 4000]) {
      await slider.fill(`${step}`);
      await expect(list(page, "Steps").locator("[aria-current=true] .number")).toHaveText(`${step}`);
      await expect(change(page).locator(".removed").first()).toBeInViewport();
    }
  });

  test("a conversion shows what it built, and why it undid that", async ({ page }) => {
    await press(page, "Examples", "A rewrite that is undone", "Timeline", "Next rollback");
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
