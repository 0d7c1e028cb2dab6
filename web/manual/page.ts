// One page of the manual, from Markdown to HTML.

import { readFileSync } from "node:fs";
import { Marked, Renderer, type Token, type Tokens } from "marked";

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
const ATTRIBUTES = ["pipeline", "exercise", "run", "args", "steps"];

export const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\w\s-]/g, "")
    .replace(/\s/g, "-");

/** A fence means what it means to `irlab-opt --check-docs`. `definitions` has the page's last dialect and last
 * patterns so far, as the element takes them. */
function fence({ text, lang = "" }: Tokens.Code, definitions: Map<string, string>): string {
  const words = lang.split(/[\s,]+/);
  const setting = (name: string): string | undefined => new RegExp(`${name}="([^"]*)"`).exec(lang)?.[1];
  const pre = `<pre tabindex="0">${toHtml(text)}</pre>`;
  if (words.includes("ignore")) return pre;

  const input = INPUTS[words[0] ?? ""];
  if (input) {
    const file = setting("file");
    const whole = file ? readFileSync(new URL(file, DOCS), "utf8") : text;
    definitions.set(input, `<pre tabindex="0" data-input="${input}">${toHtml(whole)}</pre>`);
    return "";
  }
  if (words[0] !== "mlir") return pre;
  if (words.includes("output")) return `<noscript>${pre}</noscript>`;
  const attributes = ATTRIBUTES.flatMap((name) => {
    const value = setting(name) ?? (words.includes(name) ? "" : undefined);
    return value === undefined ? [] : ` ${name}="${toHtml(value)}"`;
  });
  return `<irlab-playground${attributes.join("")}>${[...definitions.values(), pre].join("")}</irlab-playground>`;
}

/** `addresses` says where the reference describes each op and each pass. */
function body(markdown: string, addresses: Map<string, string>): string {
  const definitions = new Map<string, string>();
  // Code in a heading or in a link cannot be a link itself.
  const unlinked = new Set<Token>();
  const marked = new Marked({
    renderer: {
      code: (token) => fence(token, definitions),
      codespan(token) {
        const code = `<code>${toHtml(token.text)}</code>`;
        const address = unlinked.has(token) ? undefined : addresses.get(token.text.replace(/^--/, ""));
        return address ? `<a href="${address}" class="term">${code}</a>` : code;
      },
      /** A wide table scrolls, so that its words need not break. */
      table(token) {
        return `<div class="table" tabindex="0">${Renderer.prototype.table.call(this, token)}</div>`;
      },
      heading({ tokens, depth, text }) {
        return `<h${depth} id="${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>`;
      },
    },
    walkTokens(token) {
      if (token.type === "link") token.href = token.href.replace(/^([\w-]+)\.md/, "$1.html");
      if (token.type === "link" || token.type === "heading") {
        for (const inner of token.tokens ?? []) unlinked.add(inner);
      }
    },
  });
  return marked.parse(markdown, { async: false });
}

function contents(current: Page, pages: Page[]): string {
  const link = (page: Page): string =>
    `<a href="${page.name}.html"${page === current ? ' aria-current="page"' : ""}>${titleOf(page)}</a>`;
  const section = (name: string): string => {
    const members = pages.filter((page) => page.section === name);
    return `<p>${name}</p>${members.map(link).join("")}`;
  };
  const names = new Set(pages.map((page) => page.section));
  return [...names].map(section).join("");
}

export function renderPage(page: Page, pages: Page[], addresses: Map<string, string>): string {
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
<form class="search" role="search">
<input type="search" aria-label="Search the manual" placeholder="Search ops, passes and guides" autocomplete="off" autocapitalize="off" spellcheck="false">
<ul aria-label="Results"></ul><p role="status"></p>
</form>
<a class="button to-contents" href="#contents">Contents</a>
<a class="button primary" href="../">Playground</a>
</header>
<div class="columns">
<main>${body(page.markdown, addresses)}</main>
<nav id="contents" aria-label="Contents">${contents(page, pages)}</nav>
</div>
</body>
</html>`;
}
