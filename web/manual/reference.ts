// The reference, as Markdown, from what the engine says about its own definitions.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  command,
  type DialectInfo,
  initSync,
  type Lacking,
  lacking,
  type OpInfo,
  type PassInfo,
  passes,
  reference,
} from "../engine/generated/irlab.js";
import type { Entry } from "./entries.ts";
import { anchorOf, type Page } from "./page.ts";

export interface Reference {
  pages: Page[];
  /** Where each op and each pass is described. */
  addresses: Map<string, string>;
  /** So that a search for what irlab lacks says so. */
  lacking: Entry[];
}

export function referenceOf(root: string): Reference {
  initSync({ module: readFileSync(join(root, "web/engine/generated/irlab_bg.wasm")) });
  let help = "";
  command(["--help"], {
    read: () => "",
    finish: (_success, _errors, output) => {
      help = new TextDecoder().decode(output);
    },
  });
  const dialects = reference();
  const allPasses = passes();
  const absent = lacking();
  const places = [
    ...allPasses.map(({ name }) => [name, "passes"]),
    ...dialects.flatMap(({ name, ops }) => ops.map((op) => [op.name, `dialect-${name}`])),
  ];
  const entries = (names: string[], noun: string, section: string): Entry[] =>
    names.map((title) => ({ title, place: `irlab lacks this ${noun}`, address: `lacking.html#${section}`, text: "" }));
  return {
    pages: [
      page("flags", "Reference", ["# Flags", "This is what `irlab-opt --help` prints.", fence(help)]),
      page("passes", "Reference", ["# Passes", ...allPasses.flatMap(pass)]),
      lackingPage(absent),
      ...dialects.map(dialect),
    ],
    addresses: new Map(places.map(([name = "", page]) => [name, `${page}.html#${anchorOf(name)}`])),
    lacking: [
      ...entries(absent.dialects, "dialect", "dialects"),
      ...entries(absent.passes, "pass", "passes"),
      ...entries(absent.flags, "flag", "flags"),
    ],
  };
}

function lackingPage({ dialects, passes, flags }: Lacking): Page {
  const list = (names: string[]): string => names.map((name) => code(name.replace(/-$/, "-…"))).join(", ");
  return page("lacking", "Reference", [
    "# What irlab lacks",
    "`mlir-opt` has these, and irlab does not. [Compatibility](compatibility.md) says where the rest differs.",
    "## Dialects",
    "You can still open their ops, which are [kept as text](lenient.md), or [define the ones you need](tutorial.md).",
    list(dialects),
    "## Passes",
    list(passes),
    "## Flags",
    "Most of these belong to the LLVM that is linked into `mlir-opt`.",
    list(flags),
  ]);
}

function page(name: string, section: string, blocks: string[]): Page {
  return { name, section, markdown: blocks.filter(Boolean).join("\n\n") };
}

function pass({ name, summary, options }: PassInfo): string[] {
  const rows = options.map(({ name, default: value, choices, summary }) => {
    const allowed = choices.length > 2 || !choices.includes("true") ? choices.map(code).join(", ") : "";
    return [code(name), code(value), `${prose(summary)} ${allowed && `Allowed: ${allowed}.`}`];
  });
  return [`## ${code(name)}`, prose(summary), table(["Option", "Default", "Meaning"], rows)];
}

function dialect({ name, summary, ops, kinds }: DialectInfo): Page {
  const sorted = ops.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const index = sorted.map((op) => `[${code(op.name.slice(name.length + 1))}](#${op.name.replaceAll(".", "")})`);
  const kindRows = kinds.map((kind) => [code(kind.name), prose(kind.summary)]);
  const others = kinds.length > 0 ? ["## Types and attributes", table(["Name", "Meaning"], kindRows)] : [];
  const blocks = [`# ${name}`, prose(summary), index.join(" "), ...sorted.flatMap(op), ...others];
  return page(`dialect-${name}`, "Dialects", blocks);
}

function op({ name, summary, example, fields, traits, folds, patterns }: OpInfo): string[] {
  const facts = [traits.length > 0 && `Traits: ${traits.map(code).join(", ")}.`, folds && "It folds."];
  const fieldRows = fields.map((field) => [code(field.name), field.kind, prose(field.rule)]);
  const patternRows = patterns.map((pattern) => [code(pattern.name), law(pattern.law)]);
  return [
    `## ${code(name)}`,
    prose(summary),
    example === undefined ? "" : fence(example),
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
