import type { Locator } from "@playwright/test";
import config from "../../playwright.config.ts";
import { CROWDED } from "./crowded.ts";
import { editor, expect, input, line, list, open, output, tab, test } from "./fixtures.ts";

// Without this, a scroll bar would take no room.
test.use({
  viewport: { width: 1366, height: 650 },
  launchOptions: { ...config.use?.launchOptions, ignoreDefaultArgs: ["--hide-scrollbars"] },
});

/** How many whole lines an editor has room for, or how many a view that is no editor is as tall as. */
function lines(box: Locator): Promise<number> {
  return box.evaluate((element) => {
    const scroller = element.closest(".cm-scroller") ?? element;
    const padding = Number.parseFloat(getComputedStyle(element).paddingTop);
    const line = document.querySelector(".cm-line")?.getBoundingClientRect().height ?? Infinity;
    const bottom = Math.min(scroller.getBoundingClientRect().top + scroller.clientHeight, innerHeight);
    return Math.floor((bottom - scroller.getBoundingClientRect().top - padding) / line);
  });
}

test("on a laptop, the input and each view show 18 lines however full the page is", async ({ page, site }) => {
  await open(page, site.url + CROWDED);
  await expect(page.locator(".status")).toHaveText("5 errors");
  await expect(list(page, "Passes").getByRole("listitem")).toHaveCount(15);
  await expect(page.locator(".offers")).toBeVisible();
  await line(input(page), "%v3 =").click();

  const counts: Record<string, number> = {};
  for (const [name, box] of Object.entries({
    Output: output(page),
    Changes: editor(page, "Change"),
    "Why not?": page.locator(".why"),
    Graphs: page.locator(".canvas"),
    "LLVM IR": editor(page, "LLVM IR"),
  })) {
    await tab(page, name);
    counts[name] = await lines(box);
    counts[`the input beside ${name}`] = await lines(input(page));
  }
  for (const name of ["Dialect", "Patterns"]) {
    await tab(page, name);
    counts[name] = await lines(editor(page, name));
  }
  console.table(counts);
  expect(Math.min(...Object.values(counts))).toBeGreaterThanOrEqual(18);
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(650);
});

test("the dividers are dragged, moved by keys, and remembered", async ({ page, site }) => {
  await open(page, site.url);
  const width = (name: string) => page.getByRole("region", { name: `${name} column` }).evaluate((it) => it.clientWidth);
  const left = await width("Input");
  const right = await width("Result");
  const { x = 0 } = (await page.getByRole("separator").first().boundingBox()) ?? {};
  await page.mouse.move(x, 300);
  await page.mouse.down();
  await page.mouse.move(x - 100, 320);
  await page.mouse.up();
  await page.getByRole("separator").last().press("ArrowLeft");
  await page.reload();
  expect(await width("Input")).toBeCloseTo(left - 100, -1);
  expect(await width("Result")).toBeCloseTo(right + 24, -1);
});
