// A site that MkDocs builds by the manual's recipe, on a phone.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { setUpMkDocs } from "../../scripts/setup.js";
import { diagnostics, doubling, expect, input, output, pipeline, serve, test } from "./fixtures.ts";

const recipe = (key: string) => new RegExp(`^${key}:[^\`]*`, "m").exec(readFileSync("docs/embedding.md", "utf8"))?.[0];
const THEMES = {
  mkdocs: "theme: { name: mkdocs, highlightjs: false }\nmarkdown_extensions: [attr_list]\n",
  material: `theme: { name: material, font: false, features: [navigation.instant, content.code.copy] }
${recipe("markdown_extensions")}`,
};

const block = (info: string, text: string) => `\`\`\`${info}\n${text}\n\`\`\`\n\n`;
const filler = "Some words about it.\n\n".repeat(30);
const BLOCKS = [
  "# Blocks\n\n[Onward](live.md)\n\n",
  block("mlir", `// ${"A long line. ".repeat(20)}\n${doubling(1)}`),
  block("mlir", "operation ::= op-result-list? (generic-operation | custom-operation)"),
  block("mlir", "%unused = arith.constant 7 : i32"),
  block("{ .mlir .ignore }", doubling(3)),
  block("{ .mlir .output }", doubling(4)),
  filler,
].join("");
const LIVE = `# Live\n\n${block('{ .mlir pipeline="cse" }', doubling(2))}## Below\n\n${filler}`;

const width = (page: Page) => page.evaluate(() => document.documentElement.scrollWidth);
const height = (page: Page) => page.evaluate(() => document.documentElement.scrollHeight);
const anchor = (page: Page) => page.locator("#below").evaluate((heading) => heading.getBoundingClientRect().top);

for (const [theme, settings] of Object.entries(THEMES)) {
  test(`the script leaves a site as it was, and offers what it can read: ${theme}`, async ({ page, site }, info) => {
    const manual = await serve(`${info.outputDir}/site`);
    const script = recipe("extra_javascript")?.replace("https://example.org/irlab/", site.url);
    mkdirSync(`${info.outputDir}/docs`, { recursive: true });
    writeFileSync(`${info.outputDir}/mkdocs.yml`, `site_name: A manual\nsite_url: ${manual.url}\n${settings}${script}`);
    writeFileSync(`${info.outputDir}/docs/index.md`, BLOCKS);
    writeFileSync(`${info.outputDir}/docs/live.md`, LIVE);
    execFileSync(setUpMkDocs(), ["-m", "mkdocs", "build", "--quiet"], { cwd: info.outputDir });
    await page.setViewportSize({ width: 390, height: 800 });

    site.files.set("embed.js", "");
    await page.goto(`${manual.url}live/#below`, { waitUntil: "networkidle" });
    const plainAnchor = await anchor(page);
    await page.goto(manual.url, { waitUntil: "networkidle" });
    const plain = [await width(page), await height(page)];
    site.files.clear();

    await page.goto(`${manual.url}live/#below`, { waitUntil: "networkidle" });
    await expect(output(page)).toContainText("arith.addi");
    expect(await anchor(page)).toBeCloseTo(plainAnchor, -1);
    expect(await width(page)).toBe(plain[0]);

    await page.goto(manual.url);
    const offers = page.getByRole("button", { name: "Try it" });
    await expect(offers).toHaveCount(2);
    await expect(diagnostics(page)).toHaveCount(0);
    expect([await width(page), await height(page)]).toEqual(plain);

    // The site's passes would erase this one.
    await offers.last().click();
    await expect(output(page)).toContainText("constant 7");
    await expect(pipeline(page)).toHaveValue("");
    await offers.click();
    await expect(output(page).first()).toContainText("constant 2 :");
    expect(await width(page)).toBe(plain[0]);
    // To MkDocs, an `s` means "search".
    await input(page).first().pressSequentially("// s ");
    await expect(input(page).first()).toContainText("// s ");

    await page.getByRole("link", { name: "Onward" }).click();
    await expect(page.locator("#below")).toBeAttached();
    await expect(pipeline(page)).toHaveValue("cse");
    manual.close();
  });
}
