// Small parts that several views have.

import type { ComponentChildren, JSX } from "preact";
import type { Answer } from "./historian.ts";
import { choose } from "./pointing.ts";

/** Stands in for a view that has nothing to show, and says why. */
export function Empty({ answer, children }: { answer: Answer<unknown>; children: ComponentChildren }): JSX.Element {
  return <p class="empty">{answer.isKnown ? (answer.failure ?? children) : "Working…"}</p>;
}

/** What a view says in words, below its text. */
export function Account({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, by keyboard too
    <div class="account" role="status" tabIndex={0}>
      {children}
    </div>
  );
}

/** Leads to a line of the input, if there is one. */
export function LineLink({ line }: { line: number | undefined }): JSX.Element | null {
  if (line === undefined) return null;
  return (
    <button type="button" class="place" onClick={() => choose({ side: "input", line })}>
      line {line}
    </button>
  );
}
