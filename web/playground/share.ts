// Taking things out of the page: links, bug reports and the result.

import { shown } from "../explore/shown.ts";
import { toFragment } from "../ui/link.ts";
import { messageOf } from "../ui/session.ts";
import { flagsOf, passesOf, type State } from "../ui/state.ts";
import { session } from "./document.ts";
import { complain, notify } from "./notice.ts";

async function link(state: State): Promise<string> {
  return new URL(await toFragment(state), location.href).href;
}

/** Safari lets a page copy only during the click, and so must be handed the promise of the text. */
async function write(text: Promise<string>): Promise<void> {
  if (typeof ClipboardItem === "undefined") return navigator.clipboard.writeText(await text);
  const blob = text.then((content) => new Blob([content], { type: "text/plain" }));
  blob.catch(() => {});
  return navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
}

async function copy(what: string, text: Promise<string>): Promise<void> {
  const [made, written] = await Promise.allSettled([text, write(text)]);
  if (made.status === "rejected") return complain(made.reason);
  if (written.status === "fulfilled") return notify({ text: `${what} copied.` });
  const action = { label: "Download it", run: () => download("irlab.txt", made.value) };
  notify({ text: "The browser does not let this page copy.", isError: true, action });
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const copyLink = (): Promise<void> => copy("Link", link(session.state.value));
export const copyOutput = (): Promise<void> => copy("Output", Promise.resolve(shown.value.output));
export const copyMarkdown = (): Promise<void> => copy("Markdown", markdown());
export const downloadOutput = (): void => download("output.mlir", shown.value.output);

async function markdown(): Promise<string> {
  const state = session.state.value;
  const result = session.result.value;
  const problems = session.failure.value ?? result?.diagnostics.map(({ rendered }) => rendered).join("");
  const sections = [
    section("Input", "mlir", state.source),
    section("Dialect", "mlir", state.dialect.trim()),
    section("Patterns", "pdll", state.patterns.trim()),
    section("Command", "sh", commandLine(state)),
    section("Output", "mlir", result?.output),
    section("Diagnostics", "text", problems),
    await link(state).then((url) => `[Open in irlab](${url})\n`, messageOf),
  ];
  return sections.filter(Boolean).join("\n");
}

function section(title: string, language: string, text: string | undefined): string {
  if (!text) return "";
  const longest = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `**${title}**\n\n${fence}${language}\n${text.trimEnd()}\n${fence}\n`;
}

function commandLine(state: State): string {
  const passes = passesOf(state);
  const arePlain = passes.every((pass) => /^[\w-]+$/.test(pass));
  const pipeline = arePlain ? passes.map((pass) => `--${pass}`) : [`--pass-pipeline=builtin.module(${passes})`];
  const quote = (word: string): string => (/^[\w=,.-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const isSplit = session.result.peek()?.chunks.length !== 0;
  const flags = flagsOf(state).filter((flag) => isSplit || flag !== "--split-as-pasted");
  const files = [
    ...(state.dialect.trim() ? ["--irdl-file=dialect.irdl"] : []),
    ...(state.patterns.trim() ? ["--patterns=patterns.pdll"] : []),
  ];
  return ["irlab-opt", ...flags, ...files, ...pipeline, "input.mlir"].map(quote).join(" ");
}
