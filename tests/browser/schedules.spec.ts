import { expect, open, press, tab, test } from "./fixtures.ts";

test("each op of a schedule has its diff and its verdict", async ({ page, site }) => {
  await open(page, site.url);
  await press(page, "Examples", "Fuse a bias and a ReLU");
  await tab(page, "Changes");
  await page.getByRole("combobox", { name: "Transform" }).selectOption({ label: "1. tile_using_forall" });
  await expect(page.locator(".change")).toContainText("scf.forall");
  await expect(page.locator(".account")).toContainText("transform.structured.tile_using_forall");
  await expect(page.locator(".account")).toContainText("no difference on 200 inputs");
});

test("the cursor in a schedule shows the program at that point, and a handle lights its ops", async ({
  page,
  site,
}) => {
  await open(page, site.url);
  await press(page, "Examples", "Tile a matmul");
  const line = page.locator(".cm-line", { hasText: "%matmul = transform.structured.match" }).first();
  await line.getByText("%matmul").click();
  await expect(page.getByText("after transform.structured.match")).toBeVisible();
  await expect(page.locator(".lit", { hasText: "linalg.matmul ins" })).toHaveCount(2);
});

test("a run counts what the schedule saves", async ({ page, site }) => {
  await open(page, site.url);
  await press(page, "Examples", "Tile a matmul");
  await tab(page, "Run");
  await page.getByText("Costs", { exact: true }).click();
  const misses = page.getByRole("row", { name: "Cache misses" }).getByRole("cell");
  await expect(misses).toHaveText([/\d/, /\d/]);
  const [before = 0, after = 0] = (await misses.allTextContents()).map((text) => Number(text.replaceAll(",", "")));
  expect(after).toBeLessThan(before);
});
