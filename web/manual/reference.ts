// The reference, as Markdown, from what the engine says about its own definitions.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  command,
  type DialectInfo,
  initSync,
  type OpInfo,
  type PassInfo,
  passes,
  reference,
} from "../engine/generated/irlab.js";
import type { Page } from "./page.ts";

export function referencePages(root: string): Page[] {
  initSync({ module: readFileSync(join(root, "web/engine/generated/irlab_bg.wasm")) });
  let help = "";
  command(["--help"], {
    read: () => "",
    finish: (_success, _errors, output) => {
      help = new TextDecoder().decode(output);
    },
  });
  return [
    page("flags", "Reference", ["# Flags", "This is what `irlab-opt --help` prints.", fence(help)]),
    page("passes", "Reference", ["# Passes", ...passes().flatMap(pass)]),
    ...reference().map(dialect),
  ];
}

function page(name: string, section: string, blocks: string[]): Page {
  return { name, section, markdown: blocks.filter(Boolean).join("\n\n") };
}

function pass({ name, summary, options }: PassInfo): string[] {
  const rows = options.map((option) => [code(option.name), code(option.default), prose(option.summary)]);
  return [`## ${code(name)}`, prose(summary), table(["Option", "Default", "Meaning"], rows)];
}

function dialect({ name, summary, ops }: DialectInfo): Page {
  const sorted = ops.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const index = sorted.map((op) => `[${code(op.name.slice(name.length + 1))}](#${op.name.replaceAll(".", "")})`);
  return page(`dialect-${name}`, "Dialects", [`# ${name}`, prose(summary), index.join(" "), ...sorted.flatMap(op)]);
}

function op({ name, summary, format, fields, traits, folds, patterns }: OpInfo): string[] {
  const facts = [traits.length > 0 && `Traits: ${traits.map(code).join(", ")}.`, folds && "It folds."];
  const fieldRows = fields.map((field) => [code(field.name), field.kind, prose(field.rule)]);
  const patternRows = patterns.map((pattern) => [code(pattern.name), law(pattern.law)]);
  return [
    `## ${code(name)}`,
    prose(summary),
    format === undefined ? "" : fence(`${name} ${format.replace(/\s+/g, " ")}`),
    table(["Field", "Kind", "Constraint"], fieldRows),
    facts.filter(Boolean).join(" "),
    table(["Canonical pattern", "Law"], patternRows),
  ];
}

const fence = (text: string): string => `~~~\n${text.trimEnd()}\n~~~`;
const code = (text: string): string => text && `\`${text}\``;

/** Escapes what Markdown would take for markup, except between backticks. */
const prose = (text: string): string =>
  text.replace(/`[^`]*`|[<*_[&\\]/g, (found) => (found[1] ? found : `\\${found}`));

/** A law is a formula or a sentence. */
const law = (text: string): string => (text.includes("=>") && !text.includes("`") ? code(text) : prose(text));

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length === 0 ? "" : [head, head.map(() => "---"), ...rows].map(line).join("\n");
}
