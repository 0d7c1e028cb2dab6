// The one script that a page needs for <irlab-playground>. It stays small: the editors and the engine load
// when an element first comes into view.

import { watchBlocks } from "./blocks.ts";
import { PlaygroundElement } from "./element.ts";

function start(script: URL): void {
  if (!customElements.get("irlab-playground")) {
    // The site has its playground beside this script. The npm package has none.
    if (import.meta.env.MODE !== "package") PlaygroundElement.playground = script.href.replace(/[^/?]*(\?.*)?$/, "");
    customElements.define("irlab-playground", PlaygroundElement);
  }
  if (script.searchParams.has("blocks")) watchBlocks(script.searchParams.get("pipeline") ?? "");
}

// A server that renders a page imports this too.
if (globalThis.customElements) start(new URL(import.meta.url));
