// Makes a page of the site from each file of docs/, and from each page of the generated reference.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { normalizePath, type Plugin } from "vite";
import { entriesOf } from "./entries.ts";
import { type Page, renderPage } from "./page.ts";
import { referenceOf } from "./reference.ts";

const SEARCH_INDEX = "virtual:search-index";

/** The heading in `index.md` after which the pages are listed. The site shows that list beside every page instead. */
const CONTENTS = "## Contents";

function guidePages(folder: string): Page[] {
  const read = (name: string): string => readFileSync(join(folder, `${name}.md`), "utf8");
  const [introduction = "", contents = ""] = read("index").split(CONTENTS);
  const pages = contents.split(/^### /m).flatMap((part) =>
    [...part.matchAll(/^- \[.*?\]\(([\w-]+)\.md\)/gm)].map(([, name = ""]) => ({
      name,
      section: part.slice(0, part.search(/\r?\n/)),
      markdown: name === "index" ? introduction : read(name),
    })),
  );
  const unlisted = readdirSync(folder).find(
    (file) => /\.md$/.test(file) && !pages.some(({ name }) => `${name}.md` === file),
  );
  if (unlisted) throw new Error(`docs/${unlisted} is not in the contents of docs/index.md`);
  return pages;
}

export function manual(root: string): Plugin {
  const reference = referenceOf(root);
  const guides = guidePages(join(root, "docs"));
  // The generated pages join the section "Reference", which the one on working on irlab follows.
  const end = guides.findLastIndex(({ section }) => section === "Reference") + 1;
  const pages = guides.toSpliced(end, 0, ...reference.pages);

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
    resolveId: (id) => (byId.has(id) || id === SEARCH_INDEX ? id : undefined),
    load(id) {
      if (id === SEARCH_INDEX)
        return `export default ${JSON.stringify([...pages.flatMap(entriesOf), ...reference.lacking])}`;

      const page = byId.get(id);
      return page && renderPage(page, pages, reference.addresses);
    },
  };
}
