import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { setUpMkDocs } from "../../scripts/setup.js";
import { doubling, expect, input, output, serve, test } from "./fixtures.ts";

test("the manual's recipe makes the blocks of a MkDocs site live", async ({ page, site }, { outputDir }) => {
  const recipe = /^extra_javascript:[^`]*/m.exec(readFileSync("docs/embedding.md", "utf8"))?.[0] ?? "";
  const settings =
    "site_name: A manual\ntheme: { name: mkdocs, highlightjs: false }\nmarkdown_extensions: [attr_list]\n";
  const block = (info: string, text: string) => `\`\`\`${info}\n${text}\n\`\`\`\n\n`;
  const blocks = [block("mlir", doubling(1)), block('{ .mlir pipeline="cse" }', doubling(2)), block("c", "int x;")];
  mkdirSync(`${outputDir}/docs`, { recursive: true });
  writeFileSync(`${outputDir}/mkdocs.yml`, settings + recipe.replace("https://example.org/irlab/", site.url));
  writeFileSync(`${outputDir}/docs/index.md`, blocks.join(""));
  execFileSync(setUpMkDocs(), ["-m", "mkdocs", "build", "--quiet"], { cwd: outputDir });

  const manual = await serve(`${outputDir}/site`);
  await page.goto(manual.url);
  await expect(output(page)).toHaveText([/constant 2 :/, /arith.addi/]);
  // To MkDocs, an `s` means "search".
  await input(page).first().pressSequentially("// s ");
  await expect(input(page).first()).toContainText("// s ");
  manual.close();
});
