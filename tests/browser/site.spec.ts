import { readdirSync, readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import axe from "axe-core";
import { expect, input, list, open, output, press, tab, test, view, write } from "./fixtures.ts";

/** The views, and what each shows once it has its answer. */
const VIEWS = {
  Changes: "arith.constant",
  "Why not?": "erase-dead-op",
  Graphs: "@scale",
  "LLVM IR": "Lower to LLVM",
};

for (const colorScheme of ["light", "dark"] as const) {
  for (const width of [1360, 360]) {
    test(`the page and the manual are accessible and fit: ${colorScheme}, ${width} px`, async ({ page, site }) => {
      const check = async () => {
        let violations: axe.Result[] = [];
        // axe throws if the page draws an element anew while it is at work. Only that is tried again.
        await expect(async () => {
          await page.evaluate(axe.source);
          ({ violations } = (await page.evaluate("axe.run()")) as axe.AxeResults);
        }).toPass({ timeout: 30_000 });
        const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
        expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
      };
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      const column = async (name: string) =>
        width < 900 && (await page.getByRole("tablist", { name: "Columns" }).getByText(name).click());
      await page.goto(site.url);
      await expect(page.getByText("No problems")).toBeVisible();
      await check();
      await input(page).getByText("%left").first().click();
      await column("Passes");
      await press(page, "Show the IR after cse");
      await check();
      await press(page, "Show the IR after cse", "Add pass");
      await check();
      await page.keyboard.press("Escape");
      await column("Result");
      for (const [name, sign] of Object.entries(VIEWS)) {
        await tab(page, name);
        await expect(view(page)).toContainText(sign);
        await expect(view(page)).toBeInViewport({ ratio: 0.99 });
        await check();
      }
      await column("Input");
      await write(page, readFileSync("tests/logs/after.log", "utf8"));
      await column("Passes");
      await expect(list(page, "Dumps")).toBeVisible();
      await check();
      await page.goto(`${site.url}docs/index.html`);
      await expect(output(page).first()).toContainText("module");
      await check();
    });
  }
}

test("the chosen theme is remembered, in the manual too", async ({ page, site }) => {
  await open(page, site.url);
  await press(page, "Dark theme");
  await page.getByRole("link", { name: "Manual" }).click();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(21, 24, 34)");
});

test("the user's text is never markup", async ({ page, site }) => {
  await open(page, site.url);
  await write(page, 'func.func private @"<img src=x>"()\n'.repeat(2));
  await expect(page.getByRole("list", { name: "Diagnostics" })).toContainText("<img src=x>");
  await expect(page.locator("main img[src=x]")).toHaveCount(0);
});

test("the page asks no other origin, and its policy lets no other script or style in", async ({ page, site, host }) => {
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.addInitScript(() => {
    addEventListener("securitypolicyviolation", ({ violatedDirective }) => console.warn("refused", violatedDirective));
  });
  const refused: string[] = [];
  page.on("console", (message) => message.text().startsWith("refused") && refused.push(message.text()));
  await open(page, site.url);
  for (const [name, sign] of Object.entries(VIEWS).filter(([name]) => name !== "Why not?")) {
    await tab(page, name);
    await expect(view(page)).toContainText(sign);
  }
  expect(asked.filter((url) => !url.replace("blob:", "").startsWith(new URL(site.url).origin))).toEqual([]);
  expect(refused).toEqual([]);

  await page.evaluate((url) => {
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'taken'" }));
    document.body.append(Object.assign(document.createElement("style"), { textContent: "body { display: none }" }));
    return fetch(url).catch(() => {});
  }, host.url);
  await expect.poll(() => refused.sort().join()).toMatch(/connect-src.*script-src.*style-src/);
  expect(host.requests).toEqual([]);
});

test("the manual's search finds an op's syntax, a pass's options, and what irlab lacks", async ({ page, site }) => {
  for (const [query, heading, sign] of [
    ["scf.for", "scf.for", "scf.for %i = %lower to %upper"],
    ["--one-shot-bufferize", "one-shot-bufferize", "Allowed: infer-layout-map"],
    ["gpu", "Dialects", "gpu"],
  ] as const) {
    await page.goto(`${site.url}docs/index.html`);
    await page.getByRole("searchbox").fill(query);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("heading", { name: heading, exact: true })).toBeInViewport();
    await expect(page.locator("main").getByText(sign).first()).toBeInViewport();
  }
  await expect(page).toHaveTitle(/What irlab lacks/);
});

test("every link between the manual's pages leads somewhere", () => {
  const read = (name: string) => readFileSync(`dist/site/docs/${name}`, "utf8");
  for (const name of readdirSync("dist/site/docs")) {
    for (const [, target, id] of read(name).matchAll(/<a href="([\w-]+\.html)?(?:#([^"]*))?"/g)) {
      expect(read(target ?? name), `from ${name}`).toContain(id ? `id="${id}"` : "<h1");
    }
  }
});

test("all that the first result needs is within two megabytes after brotli", async ({ page, site }) => {
  // The fonts are asked for once the result is there. To show that it needs none, they never come.
  await page.route("**/*.woff2", () => {});
  await open(page, site.url);
  const size = (name: string) => brotliCompressSync(readFileSync(`dist/site/${name}`)).length;
  const sizes = Object.fromEntries(site.requests.map((name) => [name, size(name)]));
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  console.table({ ...sizes, total });
  expect(total).toBeLessThan(2_000_000);
});
