// Makes a page of the site from each file of docs/, and from each page of the generated reference.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { normalizePath, type Plugin } from "vite";
import { type Page, renderPage } from "./page.ts";
import { referencePages } from "./reference.ts";

/** The order of the contents. Pages that are not named come last. */
const ORDER = [
  "index",
  "playground",
  "exploring",
  "command",
  "lenient",
  "embedding",
  "packages",
  "models",
  "tutorial",
  "toy",
  "polynomials",
  "dialects-and-patterns",
  "testing",
  "distinct-attributes",
  "replacing-types",
  "memref-elements",
  "transforms",
  "bufferization",
  "loops",
  "lowering",
  "llvm-ir",
  "compatibility",
  "architecture",
  "development",
  "writing-rust",
];

function guidePages(folder: string): Page[] {
  const rank = (name: string): number => (ORDER.includes(name) ? ORDER.indexOf(name) : ORDER.length);
  const names = readdirSync(folder).flatMap((file) => /^(.*)\.md$/.exec(file)?.[1] ?? []);
  names.sort((a, b) => rank(a) - rank(b));
  return names.map((name) => ({ name, section: "Guide", markdown: readFileSync(join(folder, `${name}.md`), "utf8") }));
}

export function manual(root: string): Plugin {
  const pages = [...guidePages(join(root, "docs")), ...referencePages(root)];
  // No such files exist. The place says where in the site each page goes.
  const byId = new Map(pages.map((page) => [normalizePath(join(root, `web/docs/${page.name}.html`)), page]));
  return {
    name: "irlab-manual",
    apply: "build",
    enforce: "pre",
    config: () => ({
      build: {
        rolldownOptions: { input: Object.fromEntries([...byId].map(([id, page]) => [`docs/${page.name}`, id])) },
      },
    }),
    resolveId: (id) => (byId.has(id) ? id : undefined),
    load(id) {
      const page = byId.get(id);
      return page && renderPage(page, pages);
    },
  };
}
