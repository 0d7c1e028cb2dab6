// The button that makes a site's code block live. It lies over the block's corner, and takes no room.

import { engine } from "../engine/browser.ts";
import { readPipeline } from "../ui/pipeline.ts";
import { LIMIT_SECONDS } from "../ui/session.ts";
import { BLANK, cleanText, requestOf } from "../ui/state.ts";
import type { Block } from "./blocks.ts";
import { isOnDark } from "./host.ts";

const SHEET = new CSSStyleSheet();
SHEET.replaceSync(`
  :host { all: initial !important; display: block !important; position: relative !important; }
  button {
    position: absolute; right: 6px; z-index: 1; min-height: 24px; padding: 0 9px; cursor: pointer;
    border: 1px solid light-dark(#c9ccd8, #4a5068); border-radius: 6px;
    background: light-dark(#fff, #232838); color: light-dark(#3b38c4, #b9b8ff); font: 600 12px system-ui, sans-serif;
  }
  @media print { button { display: none; } }
`);

/** Whether these passes take the text, and leave something of it. */
async function showsSomething(source: string, pipeline: string): Promise<boolean> {
  const { change } = await readPipeline(pipeline, BLANK);
  const request = requestOf({ ...BLANK, ...change, source: cleanText(source) });
  const { output = "", diagnostics } = await engine.call("play", request, { seconds: LIMIT_SECONDS });
  return !diagnostics.some(({ severity }) => severity === "error") && !/^\s*(module \{\s*\})?\s*$/.test(output);
}

/** Grammars, lone types and the like get no button. Nor does any block if the engine cannot be loaded. */
export async function offer(
  block: Block,
  pipeline: string,
  goLive: (block: Block, pipeline: string) => HTMLElement,
): Promise<void> {
  const works = (pipeline: string): Promise<boolean> => showsSomething(block.source, pipeline).catch(() => false);
  if (!(await works(""))) return;
  const passes = (await works(pipeline)) ? pipeline : "";

  const holder = document.createElement("span");
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Try it" });
  const root = holder.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [SHEET];
  root.append(button);
  block.frame.after(holder);
  const margin = holder.getBoundingClientRect().top - block.frame.getBoundingClientRect().bottom;
  button.style.bottom = `${margin + 6}px`;
  button.style.colorScheme = isOnDark(block.frame) ? "dark" : "light";
  button.addEventListener("click", () => {
    holder.remove();
    const element = goLive(block, passes);
    // The keyboard goes on from here, though its button is gone.
    element.tabIndex = -1;
    element.style.outline = "none";
    element.focus({ preventScroll: true });
  });
}
