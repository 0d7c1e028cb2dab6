// The one script that a page needs for <irlab-playground>. It stays small: the editors and the engine load
// when an element first comes into view.

import { upgradeBlocks } from "./blocks.ts";
import { PlaygroundElement } from "./element.ts";

const script = new URL(import.meta.url);

if (!customElements.get("irlab-playground")) {
  // The site has its playground beside this script. The npm package has none.
  if (import.meta.env.MODE !== "package") PlaygroundElement.playground = script.href.replace(/[^/?]*(\?.*)?$/, "");
  customElements.define("irlab-playground", PlaygroundElement);
}

if (script.searchParams.has("blocks")) {
  const upgrade = (): void => upgradeBlocks(script.searchParams.get("pipeline") ?? "");
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", upgrade);
  else upgrade();
}
