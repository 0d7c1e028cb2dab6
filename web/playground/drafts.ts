// Drafts in local storage, one key each. A tab overwrites only the drafts that it made itself, and goes on
// with any other as a copy. So neither a second tab nor anything that is opened can destroy one.

import { readState, type State, VERSION } from "../ui/state.ts";
import { attempt, forget, recall, remember, storedKeys } from "../ui/storage.ts";

const PREFIX = "irlab.draft.";
const SHOWN_KEY = "irlab.shown";
const TAB_KEY = "irlab.tab";

export interface Draft {
  key: string;
  savedAt: number;
  state: State;
}

/** The drafts that storage did not take. They last until the page is left. */
const unsaved = new Map<string, Draft>();

const randomName = (): string => Math.random().toString(36).slice(2);

// A duplicated tab inherits session storage, so the name is kept only through a reload.
const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
const tab = (navigation?.type === "reload" && recall("sessionStorage", TAB_KEY)) || randomName();
remember("sessionStorage", TAB_KEY, tab);

/** A draft that is damaged, or from a newer version, is left where it is. */
function read(key: string): Draft | undefined {
  const data: unknown = attempt(() => JSON.parse(recall("localStorage", key) ?? ""));
  const { version, savedAt, state: stored } = Object(data) as Record<string, unknown>;
  const state = version === VERSION ? readState(stored) : undefined;
  return state && { key, savedAt: Number(savedAt) || 0, state };
}

/** Newest first. */
export function listDrafts(): Draft[] {
  const keys = storedKeys("localStorage").filter((key) => key.startsWith(PREFIX) && !unsaved.has(key));
  return [...unsaved.values(), ...keys.flatMap((key) => read(key) ?? [])].sort((a, b) => b.savedAt - a.savedAt);
}

/** The draft that this tab showed last, or else the newest. */
export function lastDraft(): Draft | undefined {
  const [drafts, shown] = [listDrafts(), recall("sessionStorage", SHOWN_KEY)];
  return drafts.find(({ key }) => key === shown) ?? drafts[0];
}

export function markShown(key: string): void {
  remember("sessionStorage", SHOWN_KEY, key);
}

/** Saves a state that grew out of the draft `origin`. Gives its key, and whether storage took it. */
export function saveDraft(state: State, origin: string | undefined): { key: string; stored: boolean } {
  const own = `${PREFIX}${tab}.`;
  const key = origin?.startsWith(own) ? origin : own + randomName();
  const savedAt = Date.now();
  const stored = remember("localStorage", key, JSON.stringify({ version: VERSION, savedAt, state }));
  if (stored) unsaved.delete(key);
  else unsaved.set(key, { key, savedAt, state });
  markShown(key);
  return { key, stored };
}

export function deleteDraft(key: string): void {
  unsaved.delete(key);
  forget("localStorage", key);
}
