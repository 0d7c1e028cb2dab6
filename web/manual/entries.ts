// What the search looks through: one entry for each section of a page.

import { anchorOf, type Page } from "./page.ts";

export interface Entry {
  title: string;
  /** The title of its page, or what it is. */
  place: string;
  address: string;
  text: string;
}

export function entriesOf({ name, markdown }: Page): Entry[] {
  const prose = markdown.replace(/^(`{3,}|~{3,})[\s\S]*?^\1/gm, "").replace(/\]\([^)]*\)/g, "");
  const plain = (text: string): string =>
    text
      .replace(/[`|[\]\\*]|-{3,}/g, "")
      .replace(/\s+/g, " ")
      .trim();
  const sections = prose.split(/^#+ (.*)/m).slice(1);
  const titles = sections.filter((_, index) => index % 2 === 0);
  return titles.map((title, index) => ({
    title: plain(title),
    place: index === 0 ? "" : plain(titles[0] ?? ""),
    address: index === 0 ? `${name}.html` : `${name}.html#${anchorOf(title)}`,
    text: plain(sections[2 * index + 1] ?? ""),
  }));
}
