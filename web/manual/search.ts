// The manual's search. Its index loads with the first letter.

import type { Entry } from "./entries.ts";

const MAX_RESULTS = 12;
const EXCERPT = 110;

/** A title counts for more than the text, and most if it is just what was asked for. Zero is no match. */
function score({ title, text }: Entry, query: string): number {
  const name = title.toLowerCase();
  const body = text.toLowerCase();
  if (name === query) return 100;
  // An entry without text is for something that irlab lacks, and goes after all that it has.
  if (!text && name.includes(query)) return 0.5;
  const scores = query.split(/\s+/).map((word) => {
    if (name.split(/[\s.-]/).includes(word)) return 12;
    return name.includes(word) ? 8 : Math.min(body.split(word).length - 1, 4);
  });
  return scores.includes(0) ? 0 : scores.reduce((sum, each) => sum + each) - name.length / 1000;
}

function item({ title, place, address, text }: Entry, query: string): HTMLElement {
  const make = (tag: string, textContent: string): HTMLElement =>
    Object.assign(document.createElement(tag), { textContent });
  const start = Math.max(0, text.toLowerCase().indexOf(query) - 30);
  const link = Object.assign(document.createElement("a"), { href: address });
  link.append(
    make("b", title),
    make("small", place),
    make("span", (start > 0 ? "…" : "") + text.slice(start, start + EXCERPT)),
  );
  const result = make("li", "");
  result.append(link);
  return result;
}

export function setUpSearch(form: HTMLFormElement): void {
  const field = form.querySelector("input") as HTMLInputElement;
  const results = form.querySelector("ul") as HTMLElement;
  const status = form.querySelector("[role=status]") as HTMLElement;
  const links = (): HTMLAnchorElement[] => [...results.querySelectorAll("a")];

  const search = async (): Promise<void> => {
    const entries = await import("virtual:search-index").then(
      (index) => index.default,
      () => undefined,
    );
    const query = field.value.trim().toLowerCase().replace(/^-+/, "");
    const scored = (entries ?? []).map((entry) => ({ entry, score: query ? score(entry, query) : 0 }));
    const best = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
    results.replaceChildren(...best.slice(0, MAX_RESULTS).map(({ entry }) => item(entry, query)));
    const absence = entries ? "The manual has nothing on that." : "The index could not be loaded.";
    status.textContent = query && best.length === 0 ? absence : "";
  };
  const close = (): void => {
    results.replaceChildren();
    status.textContent = "";
  };

  field.addEventListener("input", search);
  results.addEventListener("click", () => setTimeout(close));
  addEventListener("click", ({ target }) => form.contains(target as Node) || close());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void search().then(() => links()[0]?.click());
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      field.focus();
      close();
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      const stops = [field, ...links()];
      stops[stops.indexOf(event.target as HTMLInputElement) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
    }
  });
}
