// Turns the `mlir` code blocks of a site into live ones.

/** As mdBook, MkDocs, Sphinx and most Markdown tools mark them. */
const MARKED = ".language-mlir, .highlight-mlir";

export function upgradeBlocks(defaultPipeline: string): void {
  for (const marked of document.querySelectorAll<HTMLElement>(MARKED)) {
    const block = marked.closest("pre") ?? marked;
    const pre = block.matches("pre") ? block : [...block.querySelectorAll("pre")].at(-1);
    if (!pre || block.closest("irlab-playground") || !block.isConnected || marked.matches(".output, .ignore")) continue;

    // Sites put line numbers and buttons into the block.
    const code = (pre.querySelector("code") ?? pre).cloneNode(true) as HTMLElement;
    for (const extra of code.querySelectorAll(".linenos, button")) extra.remove();

    const element = document.createElement("irlab-playground");
    element.setAttribute("pipeline", pipelineOf(marked) ?? defaultPipeline);
    element.append(Object.assign(document.createElement("pre"), { textContent: code.textContent }));
    block.replaceWith(element);
  }
}

/** MkDocs makes an attribute of a fence's `pipeline="…"`, and mdBook makes classes of it. */
function pipelineOf(marked: HTMLElement): string | undefined {
  const inClasses = /pipeline="([^"]*)"/.exec(marked.className)?.[1];
  return marked.getAttribute("pipeline") ?? inClasses?.replace(/\s+(?![^{]*\})/g, ",");
}
