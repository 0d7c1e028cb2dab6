import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import {
  diagnostics,
  doubling,
  expect,
  type FileHost,
  injectFaults,
  input,
  output,
  pipeline,
  press,
  test,
  write,
} from "./fixtures.ts";

const example = (source: string, attributes = "") =>
  `<irlab-playground pipeline="canonicalize" ${attributes}><pre>\n${source}</pre></irlab-playground>`;

async function visit(page: Page, site: FileHost, host: FileHost, body: string) {
  const head = `<meta name="viewport" content="width=device-width"><script type="module" src="${site.url}embed.js"></script>`;
  host.files.set("index.html", `<!doctype html>${head}<body>${body}`);
  await page.goto(host.url);
  return page.locator("irlab-playground");
}

test("thirty elements of another origin share one download and one worker, under the documented policy", async ({
  page,
  site,
  host,
}) => {
  const policy = /^script-src HOST.*/m.exec(readFileSync("docs/embedding.md", "utf8"))?.[0] ?? "";
  host.headers["content-security-policy"] =
    `default-src 'none'; ${policy.replaceAll("HOST", new URL(site.url).origin)}`;
  const workers: unknown[] = [];
  const violations: string[] = [];
  page.on("worker", (worker) => workers.push(worker));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && violations.push(message.text()));

  const halves = Array.from({ length: 30 }, (_, index) => index + 1);
  const elements = await visit(page, site, host, halves.map((half) => example(doubling(half))).join(""));
  await expect(output(elements.first())).toContainText("constant 2 :");
  await expect(input(elements.last())).toHaveCount(0);
  for (const half of halves) {
    await elements.nth(half - 1).scrollIntoViewIfNeeded();
    await expect(output(elements.nth(half - 1))).toContainText(`constant ${2 * half} :`);
  }
  await input(elements.last()).pressSequentially("oops ");
  await expect(diagnostics(elements.last())).toContainText("oops");
  expect(site.requests.filter((name) => name.endsWith(".wasm"))).toHaveLength(1);
  expect(workers).toHaveLength(1);
  expect(violations).toEqual([]);
});

test("nothing heavy loads for an element that is out of view", async ({ page, site, host }) => {
  const element = await visit(page, site, host, `<div style="height: 300vh"></div>${example(doubling(1))}`);
  await page.waitForLoadState("networkidle");
  const bytes = site.requests.reduce((sum, name) => sum + readFileSync(`dist/site/${name}`).length, 0);
  expect(bytes).toBeLessThan(8000);
  await element.scrollIntoViewIfNeeded();
  await expect(output(element)).toContainText("constant 2");
});

test("resets, and opens in the playground", async ({ page, site, host, context }) => {
  const element = await visit(page, site, host, example(doubling(1).replace(/^/gm, "    ")));
  await expect(input(element).locator(".cm-line").first()).toHaveText(/^func/);
  await write(element, doubling(2));
  await expect(output(element)).toContainText("constant 4");
  const [playground] = await Promise.all([
    context.waitForEvent("page"),
    element.getByText("Open in playground").click(),
  ]);
  await expect(output(playground)).toContainText("constant 4");
  await press(element, "Reset");
  await expect(output(element)).toContainText("constant 2");
});

test("has attributes for its source, access, height and passes", async ({ page, site, host }) => {
  host.files.set("a.mlir", `\ufeff${doubling(3).replaceAll("\n", "\r\n")}`);
  const elements = await visit(
    page,
    site,
    host,
    example("", 'src="a.mlir" readonly height="333"') + example("", 'src="b.mlir"'),
  );
  const element = elements.first();
  await expect(output(element)).toContainText("constant 6");
  await expect(elements.last().getByRole("alert")).toContainText("b.mlir could not be loaded (status 404)");
  expect((await element.boundingBox())?.height).toBe(333);
  await write(element, "oops");
  await expect(input(element)).not.toContainText("oops");
  await element.evaluate((node) => {
    node.setAttribute("pipeline", "");
    document.body.append(node);
  });
  await expect(output(page)).toContainText("arith.addi");
});

test("has a width in a flex row and in a table cell, and prints its whole text", async ({ page, site, host }) => {
  const one = example(doubling(1));
  const elements = await visit(page, site, host, `<div style="display: flex">${one}</div><table><td>${one}</table>`);
  await expect(output(page)).toHaveText([/constant 2/, /constant 2/]);
  for (const element of await elements.all()) expect((await element.boundingBox())?.width).toBeGreaterThan(700);
  await page.setViewportSize({ width: 360, height: 800 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await page.emulateMedia({ media: "print" });
  await expect(elements.first().locator("> pre")).toBeVisible();
  await expect(input(elements.first())).toBeHidden();
});

test("shows its flags, which can be removed, and a reset leaves nothing behind", async ({ page, site, host }) => {
  const element = await visit(
    page,
    site,
    host,
    example("oops").replace("canonicalize", "--cse --mlir-print-op-generic"),
  );
  await expect(diagnostics(element)).toContainText("oops");
  await write(element, doubling(1));
  await expect(output(element)).toContainText('"arith.addi"');
  await press(element, "Remove --mlir-print-op-generic");
  await expect(output(element)).toContainText("arith.addi %half");
  await pipeline(element).fill("--cse --emit-bytecode");
  await expect(element).toContainText("irlab lacks it");
  await press(element, "Reset");
  await expect(diagnostics(element)).toContainText("oops");
  await expect(output(element)).toHaveText("");
  await expect(element).not.toContainText("irlab lacks it");
});

test("shows a run and the steps, where its author asks", async ({ page, site, host }) => {
  const element = await visit(page, site, host, example(doubling(21), 'run="f" steps'));
  await expect(element.getByRole("region", { name: "Run" })).toContainText("42");
  await expect(element.getByRole("region", { name: "Steps" })).toContainText(/canonicalize.*fold on arith.addi/);
  await write(element, doubling(4));
  await expect(element.getByRole("region", { name: "Run" })).toContainText("8");
});

test("a slow or trapping example does not spoil the others", async ({ page, site, host }) => {
  await injectFaults(page);
  const elements = await visit(
    page,
    site,
    host,
    ["spin", "trap", "fine"].map((name) => example(doubling(1, name))).join(""),
  );
  await expect(diagnostics(elements.nth(1))).toContainText("The engine stopped");
  await write(elements.last(), doubling(4));
  await expect(output(elements.last())).toContainText("constant 8");
  await expect(elements.first().getByRole("status")).toHaveText("Loading…");
});

test("follows the host's theme but not its styles, and fits a phone", async ({ page, site, host }) => {
  await page.setViewportSize({ width: 360, height: 800 });
  const style = `<style>* { letter-spacing: 9px; text-transform: uppercase } div, button { display: none !important }
    .night { color: oklch(0.9 0 0) }</style><p class="pane">host</p>`;
  const elements = await visit(page, site, host, style + example(doubling(1)) + example(doubling(1), 'theme="light"'));
  const first = elements.first().locator(".example");
  const second = elements.last().locator(".example");
  await expect(output(first)).toContainText("constant 2");
  await expect(input(first)).toHaveCSS("letter-spacing", "normal");
  await expect(page.getByText("host", { exact: true })).toHaveCSS("display", "block");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await expect(first).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await page.evaluate(() => document.body.classList.add("night"));
  await expect(first).toHaveCSS("background-color", "rgb(21, 24, 34)");
  await expect(second).toHaveCSS("background-color", "rgb(255, 255, 255)");
});

test("keeps typing to itself, and lets Tab and shortcuts through", async ({ page, site, host }) => {
  const log = `<script>keys = []; document.onkeydown = (e) => e.defaultPrevented || keys.push(e.key)</script>`;
  const element = await visit(page, site, host, log + example(doubling(1)));
  for (const key of ["s", "/", "ArrowLeft", "Control+k", "Tab"]) await input(element).press(key);
  expect(await page.evaluate("keys")).toEqual(["Control", "k", "Tab"]);
  await expect(input(element)).not.toBeFocused();
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("the source still reads", async ({ page, site }) => {
    await page.goto(`${site.url}docs/index.html`);
    await expect(page.getByText("%zero = arith.constant 0")).toBeVisible();
  });
});
