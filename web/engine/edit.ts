// The difference between two texts, as one change.

import type { TextEdit } from "./protocol.ts";

/** Whole blocks are compared first, which the browser does many times faster than a loop. */
const STEPS = [4096, 64, 1];

/** It leaves the common start and end alone, and cuts no surrogate pair. */
export function editBetween(old: string, text: string): TextEdit {
  const shorter = Math.min(old.length, text.length);
  let start = 0;
  for (const step of STEPS) {
    while (start + step <= shorter && old.slice(start, start + step) === text.slice(start, start + step)) start += step;
  }
  if (/[\ud800-\udbff]/.test(text.charAt(start - 1))) start--;

  let end = 0;
  for (const step of STEPS) {
    const tail = (whole: string): string => whole.slice(whole.length - end - step, whole.length - end);
    while (end + step <= shorter - start && tail(old) === tail(text)) end += step;
  }
  if (/[\udc00-\udfff]/.test(text.charAt(text.length - end))) end--;
  return { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
}

export function applyEdit(text: string, { from, to, insert }: TextEdit): string {
  return text.slice(0, from) + insert + text.slice(to);
}
