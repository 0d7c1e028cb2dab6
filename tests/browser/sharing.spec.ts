import { readFileSync } from "node:fs";
import {
  clipboard,
  doubling,
  expect,
  fragment,
  input,
  open,
  output,
  press,
  savedFile,
  test,
  write,
} from "./fixtures.ts";

test("a link opens what its sender saw", async ({ page, site, browser }) => {
  await open(page, site.url);
  await write(page, `// é 😀 \`\`\`\n${doubling(4)}`);
  await page.getByRole("checkbox", { name: "cse" }).uncheck();
  await page.getByRole("checkbox", { name: "Generic form" }).check();
  await press(page, "Share", "Copy link");
  await expect(page.getByText("Link copied.")).toBeVisible();
  const link = await clipboard(page);

  const other = await browser.newPage();
  await open(other, link);
  await expect(input(other)).toContainText("// é 😀");
  await expect(output(other)).toContainText("value = 8 : i32");
  await expect(other.getByRole("checkbox", { name: "cse" })).not.toBeChecked();
  await other.close();

  await press(page, "Share", "Copy as Markdown");
  await expect(page.getByText("Markdown copied.")).toBeVisible();
  const markdown = await clipboard(page);
  const command =
    "irlab-opt --allow-unregistered-dialect --lenient --keep-names --mlir-print-op-generic --canonicalize";
  for (const part of ["````mlir\n// é", command, "value = 8 : i32", `(${link})`]) expect(markdown).toContain(part);
});

test("a bad link says what is wrong with it, and the draft stays", async ({ page, site }) => {
  await open(page, site.url);
  await write(page, doubling(1, "mine"));
  const good = savedFile("link-v1.txt");
  for (const [link, message] of [
    [good.slice(0, -3), "damaged or cut off"],
    [`${good.slice(0, 40)}AAAA${good.slice(44)}`, "damaged or cut off"],
    [fragment('{"source": 1}'), "damaged or cut off"],
    [good.replace("v1", "v2"), "newer version"],
    [fragment(JSON.stringify({ source: " ".repeat(20 << 20) })), "too large"],
  ] as const) {
    await page.goto(site.url + link);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(input(page)).toContainText("@mine");
    await press(page, "Dismiss");
  }
});

test.describe("with the offline copy", () => {
  test.use({ serviceWorkers: "allow" });

  test("takes up a new release, and then works offline", async ({ page, site, context }) => {
    await open(page, site.url);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await write(page, doubling(4));

    const built = (name: string) => readFileSync(`dist/site/${name}`, "utf8");
    site.files.set("index.html", built("index.html").replace("<title>", "<title>next "));
    site.files.set("sw.js", built("sw.js").replace(/(url:"index.html",revision:")/, "$1next"));
    await page.reload();
    // A new worker may have to wait for the old one to idle out, which Chromium never lets it do under DevTools.
    const devTools = await context.newCDPSession(page);
    await devTools.send("ServiceWorker.enable");
    await expect(async () => {
      const isWaiting = await page.evaluate(async () => (await navigator.serviceWorker.ready).waiting !== null);
      if (isWaiting) await devTools.send("ServiceWorker.stopAllWorkers");
      await expect(page.getByRole("button", { name: "Reload" })).toBeVisible({ timeout: 3000 });
    }).toPass();
    await Promise.all([page.waitForEvent("load"), press(page, "Reload")]);
    await expect(page).toHaveTitle(/^next/);

    site.close();
    await context.setOffline(true);
    await page.reload();
    await expect(output(page)).toContainText("arith.constant 8");
    await page.getByRole("link", { name: "Manual" }).click();
    await expect(output(page).first()).toContainText("return %x");
  });
});
