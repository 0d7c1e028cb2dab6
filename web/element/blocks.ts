// Finds the `mlir` code blocks of a site. One that names its passes goes live, and the others get "Try it".

/** As mdBook, MkDocs, Sphinx and most Markdown tools mark them. */
const MARKED = ".language-mlir, .highlight-mlir";

const seen = new WeakSet<Element>();

export interface Block {
  /** All that the site shows for it, with any line numbers and buttons. */
  frame: HTMLElement;
  source: string;
}

export function watchBlocks(defaultPipeline: string): void {
  const waiting = new WeakMap<Element, Block>();
  const nearby = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
        nearby.unobserve(target);
        const block = waiting.get(target) as Block;
        void import("./offer.ts").then(({ offer }) => offer(block, defaultPipeline, goLive));
      }
    },
    { rootMargin: "200px" },
  );
  const scan = (): void => {
    for (const marked of document.querySelectorAll<HTMLElement>(MARKED)) {
      const block = blockOf(marked);
      if (!block) continue;
      const pipeline = pipelineOf(marked, block.source);
      if (pipeline === undefined) nearby.observe(block.frame);
      else keepingPlace(() => goLive(block, pipeline).setAttribute("height", heightFor(block)));
      waiting.set(block.frame, block);
    }
  };
  scan();
  // Some sites go to another page without loading it.
  new MutationObserver(scan).observe(document.documentElement, { childList: true, subtree: true });
}

function blockOf(marked: HTMLElement): Block | undefined {
  const frame = marked.closest("pre") ?? marked;
  const pre = frame.matches("pre") ? frame : [...frame.querySelectorAll("pre")].at(-1);
  if (!pre || seen.has(pre) || frame.closest("irlab-playground")) return undefined;
  seen.add(pre);
  if ([marked, frame].some((part) => part.matches(".output, .ignore"))) return undefined;

  const code = (pre.querySelector("code") ?? pre).cloneNode(true) as HTMLElement;
  for (const extra of code.querySelectorAll(".linenos, button, nav")) extra.remove();
  return { frame, source: code.textContent };
}

/** MkDocs makes an attribute of a fence's `pipeline="…"`, and mdBook makes classes of it. Sphinx needs a comment. */
function pipelineOf(marked: HTMLElement, source: string): string | undefined {
  const inClasses = /pipeline="([^"]*)"/.exec(marked.className)?.[1]?.replace(/\s+(?![^{]*\}|-)/g, ",");
  const inAttribute = marked.getAttribute("pipeline") ?? marked.querySelector("code")?.getAttribute("pipeline");
  return inAttribute ?? inClasses ?? /^\s*\/\/ pipeline:(.*)/.exec(source)?.[1]?.trim();
}

function goLive({ frame, source }: Block, pipeline: string): HTMLElement {
  const element = document.createElement("irlab-playground");
  element.setAttribute("pipeline", pipeline);
  element.append(Object.assign(document.createElement("pre"), { textContent: source }));
  frame.after(element);
  frame.style.display = "none";
  return element;
}

/** Room for the bars, and for the lines of the input and of the output, which a narrow element puts one above the other. */
function heightFor({ frame, source }: Block): string {
  const pane = 52 + 21 * Math.min(source.trimEnd().split("\n").length + 2, 24);
  const isNarrow = (frame.nextElementSibling?.clientWidth ?? 0) < 720;
  return String(isNarrow ? 120 + 2 * pane : 90 + pane);
}

/** Makes a change, and scrolls so that the heading which the address names stays where it is. */
function keepingPlace(change: () => void): void {
  const top = (): number => document.querySelector(":target")?.getBoundingClientRect().top ?? 0;
  const before = top();
  change();
  scrollBy({ top: top() - before, behavior: "instant" });
}
