// Bits of English that several views need.

import type { CheckedLine } from "../engine/protocol.ts";

const MAX_NAMED = 4;

/** The first few, and how many more there are. */
export function listed(names: string[]): string {
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  return names.slice(0, MAX_NAMED).join(", ") + more;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The engine's messages start in lower case, and have no full stop. */
export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1).replace(/\.?$/, ".");
}

export function duration(milliseconds: number): string {
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}

export function checkTally(checks: CheckedLine[]): string {
  const passed = checks.filter(({ state }) => state === "passed").length;
  return `${passed} of ${checks.length} ${checks.length === 1 ? "check passes" : "checks pass"}`;
}
