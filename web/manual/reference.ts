import type { Page } from "./page.ts";
export function referencePages(_root: string): Page[] {
  return [];
}
