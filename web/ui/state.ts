// Everything that a link or a draft holds.

import type { Run } from "../engine/protocol.ts";

export interface Step {
  /** One pass with its options and anchors, as a pipeline writes it. */
  text: string;
  enabled: boolean;
}

export interface State {
  source: string;
  /** IRDL, or nothing. */
  dialect: string;
  /** PDLL or `pdl` ops, or nothing. */
  patterns: string;
  steps: Step[];
  /** Flags of `irlab-opt`, each as one word. */
  flags: string[];
  /** Whether to leave out the flags that make the page friendlier than `mlir-opt`. */
  exact: boolean;
}

/** The format of links and drafts. A field that is added with a default needs no new version. */
export const VERSION = 1;

export const BLANK: State = { source: "", dialect: "", patterns: "", steps: [], flags: [], exact: false };

export const ALWAYS_FLAGS = ["--allow-unregistered-dialect"];
export const FRIENDLY_FLAGS = ["--lenient", "--keep-names", "--split-as-pasted"];

/** The flags that have a switch of their own. */
export const SWITCHES = [
  { flag: "--mlir-print-op-generic", label: "Generic form" },
  { flag: "--mlir-print-debuginfo", label: "Locations" },
];

export function hasSwitch(flag: string): boolean {
  return SWITCHES.some((known) => known.flag === flag);
}

export function withFlag(flags: string[], flag: string, on: boolean): string[] {
  const others = flags.filter((other) => other !== flag);
  return on ? [...others, flag] : others;
}

export function flagsOf({ flags, exact }: State): string[] {
  return [...ALWAYS_FLAGS, ...(exact ? [] : FRIENDLY_FLAGS), ...flags];
}

export function passesOf({ steps }: State): string[] {
  return steps.filter((step) => step.enabled).map((step) => step.text);
}

/** What the engine is told of a state. */
export function requestOf(state: State): Run {
  return [state.source, passesOf(state), flagsOf(state), state.dialect, state.patterns];
}

export function stepsOf(passes: string[]): Step[] {
  return passes.map((text) => ({ text, enabled: true }));
}

/** Text as the editor holds it, so that the engine's offsets fit the editor. */
export function cleanText(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

/** The state that stored data stands for, unless the data has the wrong shape. */
export function readState(data: unknown): State | undefined {
  const {
    source,
    dialect = "",
    patterns = "",
    steps = [],
    flags = [],
    exact = false,
  } = Object(data) as Record<string, unknown>;
  if (typeof source !== "string" || typeof exact !== "boolean") return undefined;
  if (typeof dialect !== "string" || typeof patterns !== "string") return undefined;
  if (!Array.isArray(steps) || !steps.every(isStep)) return undefined;
  if (!Array.isArray(flags) || !flags.every((flag) => typeof flag === "string")) return undefined;
  return { source: cleanText(source), dialect: cleanText(dialect), patterns: cleanText(patterns), steps, flags, exact };
}

function isStep(data: unknown): data is Step {
  const { text, enabled } = Object(data) as Record<string, unknown>;
  return typeof text === "string" && typeof enabled === "boolean";
}
