// Drafts in IndexedDB, one for each document. A write never replaces a text that its writer has not seen, or that
// another tab shows: it then makes a new draft.

import { createStore, del, entries, get, update } from "idb-keyval";
import { readState, type State, VERSION } from "../../ui/state.ts";
import { isOpenElsewhere } from "./tabs.ts";

export interface Draft {
  id: string;
  state: State;
  savedAt: number;
  /** The name of the file that it was opened from. */
  name: string;
  /** Who wrote it: one opening of a document in one tab. */
  writer: string;
}

/** A version of a draft. */
export type Stamp = Pick<Draft, "writer" | "savedAt">;

const store = createStore("irlab", "drafts");

export const randomName = (): string => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Nothing if the data is damaged, or from a newer version. Such data is left where it is. */
export function readDraft(id: string, data: unknown): Draft | undefined {
  const { version, savedAt, state: stored, name = "", writer = "" } = Object(data) as Record<string, unknown>;
  const state = version === VERSION ? readState(stored) : undefined;
  return state && { id, state, savedAt: Number(savedAt) || 0, name: String(name), writer: String(writer) };
}

export async function loadDraft(id: string): Promise<Draft | undefined> {
  return readDraft(id, await get(id, store));
}

export async function loadDrafts(): Promise<Draft[]> {
  return (await entries(store)).flatMap(([id, data]) => readDraft(String(id), data) ?? []);
}

export async function eraseDraft(id: string): Promise<void> {
  await del(id, store);
}

export function isSameState(a: State, b: State): boolean {
  const rest = ({ steps, flags, exact }: State): string =>
    JSON.stringify([steps.map(({ text, enabled }) => [text, enabled]), flags, exact]);
  return a.source === b.source && a.dialect === b.dialect && a.patterns === b.patterns && rest(a) === rest(b);
}

/** Stores a draft that grew out of the version `base`. Gives its id once the browser has taken it. */
export async function storeDraft({ id, ...draft }: Draft, base: Stamp | undefined): Promise<string> {
  const data = { version: VERSION, ...draft };
  const isShown = await isOpenElsewhere(id, draft.writer);
  let isTaken = false;
  const replace = (stored: unknown): unknown => {
    if (stored === undefined) return data;
    const old = readDraft(id, stored);
    const isOwn = old?.writer === draft.writer;
    if (old && (isSameState(old.state, draft.state) || (isOwn && old.savedAt > draft.savedAt))) return stored;
    const isSeen = isOwn || (old !== undefined && old.writer === base?.writer && old.savedAt === base.savedAt);
    isTaken = isShown || !isSeen;
    return isTaken ? stored : data;
  };
  await update(id, replace, store);
  // The new id follows from the version, so that two tabs that store the same one make one draft.
  return isTaken ? storeDraft({ ...draft, id: `${draft.writer}.${draft.savedAt}` }, base) : id;
}
