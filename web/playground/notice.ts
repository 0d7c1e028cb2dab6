// The one message that the page shows at a time.

import { signal } from "@preact/signals";
import { messageOf } from "../ui/session.ts";

const BRIEF_MS = 6000;

export interface Notice {
  text: string;
  isError?: boolean;
  /** It is not about a document, and has no end. An error stays until another document is opened. */
  stays?: boolean;
  action?: { label: string; run(): void };
}

export const RELOAD = { label: "Reload", run: (): void => location.reload() };

export const notice = signal<Notice | undefined>(undefined);

export function notify(shown: Notice): void {
  notice.value = shown;
  if (!shown.isError && !shown.stays) setTimeout(() => notice.value === shown && dismiss(), BRIEF_MS);
}

export function complain(error: unknown): void {
  notify({ text: messageOf(error), isError: true });
}

export function dismiss(): void {
  notice.value = undefined;
}

/** What was said of one document must not stay over another. */
export function dismissPassing(): void {
  if (!notice.peek()?.stays) dismiss();
}
