import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { CROWDED } from "../browser/crowded.ts";
import { doubling, serve } from "../browser/fixtures.ts";
import { BROWSERS, Browser, CONTROL } from "./webdriver.ts";

const OUTPUT = '[aria-label="Output IR"]';
const PROBLEMS = ".diagnostics";

async function mainJobs(browser: Browser, url: string, picture: (name: string) => Promise<void>) {
  const text = (selector: string) =>
    expect.poll(() => browser.evaluate((selector) => document.querySelector(selector)?.textContent ?? "", selector));
  const height = (selector: string) =>
    browser.evaluate((selector) => document.querySelector(selector)?.clientHeight ?? 0, selector);
  const write = async (content: string) => {
    await browser.click("Input IR");
    await browser.press(CONTROL, "a");
    // Firefox empties the clipboard's data of an event that a script makes.
    await browser.evaluate((content) => {
      const event = new Event("paste", { bubbles: true, cancelable: true });
      document.activeElement?.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => content } }));
    }, content);
  };

  await test.step("the first result, and an edit", async () => {
    await browser.goto(url);
    await text(OUTPUT).toContain("arith.constant 42");
    await write(doubling(4, "mine").replace("addi", "add"));
    await browser.click("Change to arith.addi");
    await text(OUTPUT).toContain("arith.constant 8");
  });

  await test.step("the draft survives a reload, an example and Back", async () => {
    await browser.reload();
    await text(OUTPUT).toContain("@mine");
    await text(".saving").toBe("Saved");
    await browser.click("Examples");
    await browser.click("Inline a call");
    await text(OUTPUT).toContain("constant 144");
    await browser.evaluate(() => history.back());
    await text(OUTPUT).toContain("@mine");
  });

  await test.step("Share copies a link that opens", async () => {
    await browser.click("Share");
    await browser.click("Copy link");
    await text(".notice").toBe("Link copied.");
    await browser.click("New");
    await text(OUTPUT).not.toContain("@mine");
    await browser.click("Input IR");
    await browser.press(CONTROL, "v");
    await text('[aria-label="Input IR"]').toContain("#v1.");
    await browser.goto(await browser.evaluate(() => document.activeElement?.textContent ?? ""));
    await text(OUTPUT).toContain("@mine");
  });

  await test.step("each view shows, and the pipeline's text has its height", async () => {
    await browser.goto(url + CROWDED);
    await text(PROBLEMS).toContain("5 errors");
    for (const [name, selector, sign] of [
      ["LLVM IR", '.cm-content[aria-label="LLVM IR"]', "define void @scale"],
      ["Graphs", ".canvas", "llvm.fadd"],
      ["Changes", ".change .removed", "arith."],
    ] as const) {
      await browser.click(name);
      await text(selector).toContain(sign);
      await picture(name);
    }
    await browser.click("Text");
    await expect.poll(() => height("textarea")).toBeGreaterThanOrEqual(15 * 20);
  });

  await test.step("a log is read", async () => {
    await write(readFileSync("tests/logs/after.log", "utf8"));
    await text(".change .removed").toContain("arith.muli");
    await picture("log");
  });

  await test.step("nesting up to the limit works, or is refused in words", async () => {
    await browser.click("New");
    await browser.click("Output");
    await write(`${"module {".repeat(639)}${"}".repeat(639)}`);
    await text(`main:has(${OUTPUT} .cm-line:nth-child(9)) ${PROBLEMS}, ${PROBLEMS} li`).toMatch(
      /No problems|nests too deeply/,
    );
    console.log(await browser.evaluate((selector) => document.querySelector(selector)?.textContent, PROBLEMS));
    await write(doubling(5));
    await text(OUTPUT).toContain("arith.constant 10");
  });

  await test.step("the element runs in the manual", async () => {
    await browser.goto(`${url}docs/playground.html`);
    const inside = () =>
      browser.evaluate(() => {
        const element = document.querySelector("irlab-playground");
        element?.scrollIntoView();
        return element?.shadowRoot?.querySelector(".output")?.textContent ?? "";
      });
    await expect.poll(inside).toContain("arith.constant 0");
  });
}

for (const [name, how] of Object.entries(BROWSERS)) {
  test(`the page does its main jobs in ${name}`, async () => {
    const site = await serve("dist/site");
    const browser = await Browser.launch(how);
    const picture = async (name: string) =>
      writeFileSync(test.info().outputPath(`${name}.png`), await browser.screenshot());
    try {
      await mainJobs(browser, site.url, picture);
    } finally {
      await picture("last").catch(() => {});
      await browser.close();
      site.close();
    }
  });
}
