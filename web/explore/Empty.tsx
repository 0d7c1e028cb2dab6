import type { ComponentChildren, JSX } from "preact";
import type { Answer } from "./historian.ts";

/** Stands in for a view that has nothing to show, and says why. */
export function Empty({ answer, children }: { answer: Answer<unknown>; children: ComponentChildren }): JSX.Element {
  return <p class="empty">{answer.isKnown ? (answer.failure ?? children) : "Working…"}</p>;
}
