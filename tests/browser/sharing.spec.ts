import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { clipboard, doubling, expect, input, open, output, pipeline, press, test, write } from "./fixtures.ts";

const saved = (name: string) => readFileSync(`tests/browser/saved/${name}`, "utf8").trim();
const fragment = (json: string) => `#v1.${deflateSync(json).toString("base64url")}`;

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

test("a link and a draft of version 1 open", async ({ page, site }) => {
  await open(page, site.url + saved("link-v1.txt"));
  await expect(output(page)).toContainText('sym_name = "from_a_link"');
  await expect(pipeline(page)).toHaveValue("canonicalize");

  await page.evaluate((draft) => localStorage.setItem("irlab.draft.a.b", draft), saved("draft-v1.json"));
  await open(page, site.url);
  await expect(output(page)).toContainText("@from_a_draft(%arg0");
});

test("a bad link says what is wrong with it, and the draft stays", async ({ page, site }) => {
  await open(page, site.url);
  await write(page, doubling(1, "mine"));
  const good = saved("link-v1.txt");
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

test("the draft survives a reload, a link, an example and a file", async ({ page, site }) => {
  await open(page, site.url);
  await write(page, doubling(1, "mine"));
  await page.reload();
  await expect(input(page)).toContainText("@mine");

  const buffer = Buffer.from(doubling(1, "file"));
  for (const openOther of [
    () => page.goto(site.url + saved("link-v1.txt")),
    () => press(page, "Examples", "Simplify loops"),
    () => page.locator("input[type=file]").setInputFiles({ name: "a.mlir", mimeType: "text/plain", buffer }),
  ]) {
    await openOther();
    await expect(input(page)).not.toContainText("@mine");
    await write(page, doubling(1, "edited"));
    await page.reload();
    await expect(input(page)).toContainText("@edited");
    await press(page, "Drafts", /@mine/);
    await expect(input(page)).toContainText("@mine");
  }
});

test("two tabs keep their own drafts", async ({ page, site, context }) => {
  await open(page, site.url);
  await write(page, doubling(1, "first"));
  await page.reload();
  const second = await context.newPage();
  await open(second, site.url);
  await expect(input(second)).toContainText("@first");
  await write(second, doubling(1, "second"));
  await second.reload();
  await page.reload();
  await expect(input(second)).toContainText("@second");
  await expect(input(page)).toContainText("@first");

  await second.close();
  await press(page, "Drafts");
  await page.getByRole("button", { name: "Delete this draft", disabled: false }).click();
  await expect(page.getByRole("button", { name: /@second/ })).toHaveCount(0);
  await press(page, "Undo", "Drafts", /@second/);
  await expect(input(page)).toContainText("@second");
});

const BROKEN_STORAGE = {
  full: () => {
    for (let size = 1 << 23, key = 0; size >= 1; key++) {
      try {
        localStorage.setItem(`filler${key}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  },
  refused: () => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  },
};

for (const [how, breakStorage] of Object.entries(BROKEN_STORAGE)) {
  test(`works when storage is ${how}`, async ({ page, site }) => {
    await page.addInitScript(breakStorage);
    await open(page, site.url);
    await write(page, doubling(4, "mine"));
    await expect(page.getByText("Not saved")).toBeVisible();
    await press(page, "Examples", "Simplify loops", "Back to it");
    await expect(output(page)).toContainText("arith.constant 8");
  });
}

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
