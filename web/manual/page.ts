// One page of the manual, from Markdown to HTML.

import { readFileSync } from "node:fs";
import { Marked } from "marked";

export interface Page {
  name: string;
  section: string;
  markdown: string;
}

const toHtml = (text: string): string => text.replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
const titleOf = ({ markdown, name }: Page): string =>
  toHtml(/^# (.*)/m.exec(markdown)?.[1]?.replaceAll("`", "") ?? name);

/** The same as the playground's. */
const POLICY = /default-src[^"]*/.exec(readFileSync(new URL("../index.html", import.meta.url), "utf8"))?.[0];

const DOCS = new URL("../../docs/", import.meta.url);

const INPUTS: Record<string, string> = { irdl: "dialect", pdll: "patterns" };
/** The last dialect and the last patterns of the page so far, as the element takes them. */
const definitions = new Map<string, string>();

const marked = new Marked({
  hooks: {
    preprocess(markdown) {
      definitions.clear();
      return markdown;
    },
  },
  renderer: {
    /** The fences mean what they mean to `irlab-opt --check-docs`. */
    code({ text, lang = "" }) {
      const [words, pre] = [lang.split(/[\s,]+/), `<pre tabindex="0">${toHtml(text)}</pre>`];
      const setting = (name: string): string | undefined => new RegExp(`${name}="([^"]*)"`).exec(lang)?.[1];
      const input = INPUTS[words[0] ?? ""];
      if (input && !words.includes("ignore")) {
        const file = setting("file");
        const whole = file ? readFileSync(new URL(file, DOCS), "utf8") : text;
        definitions.set(input, `<pre tabindex="0" data-input="${input}">${toHtml(whole)}</pre>`);
        return "";
      }
      if (words[0] !== "mlir" || words.includes("ignore")) return pre;
      if (words.includes("output")) return `<noscript>${pre}</noscript>`;
      const attributes = ["pipeline", "exercise"].flatMap((name) => {
        const value = setting(name);
        return value === undefined ? [] : ` ${name}="${toHtml(value)}"`;
      });
      return `<irlab-playground${attributes.join("")}>${[...definitions.values(), pre].join("")}</irlab-playground>`;
    },
    heading({ tokens, depth, text }) {
      const id = text
        .toLowerCase()
        .replace(/[^\w\s-]/g, "")
        .replace(/\s/g, "-");
      return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>`;
    },
  },
  walkTokens(token) {
    if (token.type === "link") token.href = token.href.replace(/^([\w-]+)\.md/, "$1.html");
  },
});

function contents(current: Page, pages: Page[]): string {
  const link = (page: Page): string =>
    `<a href="${page.name}.html"${page === current ? ' aria-current="page"' : ""}>${titleOf(page)}</a>`;
  const sections = [...new Set(pages.map(({ section }) => section))];
  return sections
    .map(
      (name) =>
        `<p>${name}</p>${pages
          .filter(({ section }) => section === name)
          .map(link)
          .join("")}`,
    )
    .join("");
}

export function renderPage(page: Page, pages: Page[]): string {
  return `<!doctype html>
<html lang="en" class="irlab">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${titleOf(page)} · irlab</title>
<link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="../manual/manual.css">
<script type="module" src="../manual/main.ts"></script>
<script type="module" src="../embed.js" vite-ignore></script>
</head>
<body>
<header class="masthead">
<a class="brand" href="index.html"><img src="/icon.svg" alt="" width="28" height="28">irlab <small>Manual</small></a>
<a class="button primary" href="../">Playground</a>
</header>
<div class="columns">
<nav aria-label="Contents">${contents(page, pages)}</nav>
<main>${marked.parse(page.markdown, { async: false })}</main>
</div>
</body>
</html>`;
}
