// Drafts that wait in local storage, as `irlab.draft.ID`. A page that closes leaves its last change there, since
// only that storage is written at once. The first release kept all its drafts there.

import { VERSION } from "../../ui/state.ts";
import { attempt, forget, recall, remember, storedKeys } from "../../ui/storage.ts";
import { type Draft, readDraft, type Stamp, storeDraft } from "./drafts.ts";

const PREFIX = "irlab.draft.";

interface Waiting {
  key: string;
  text: string;
  draft: Draft;
  base: Stamp | undefined;
}

/** Says whether storage took it. */
export function leaveWaiting(draft: Draft, base: Stamp | undefined): boolean {
  return remember("localStorage", PREFIX + draft.writer, JSON.stringify({ version: VERSION, ...draft, base }));
}

export function withdraw(writer: string): void {
  forget("localStorage", PREFIX + writer);
}

/** Oldest first. */
export function waitingDrafts(): Waiting[] {
  const read = (key: string): Waiting[] => {
    const text = recall("localStorage", key) ?? "";
    const data = Object(attempt(() => JSON.parse(text))) as { id?: unknown; base?: Stamp };
    const draft = readDraft(typeof data.id === "string" ? data.id : key.slice(PREFIX.length), data);
    return draft ? [{ key, text, draft, base: data.base ?? undefined }] : [];
  };
  return storedKeys("localStorage")
    .filter((key) => key.startsWith(PREFIX))
    .flatMap(read)
    .sort((a, b) => a.draft.savedAt - b.draft.savedAt);
}

/** Moves them to the other drafts. Gives the id that each writer's draft got. One that cannot be moved stays. */
export async function moveWaiting(): Promise<Map<string, string>> {
  const ids = new Map<string, string>();
  for (const { key, text, draft, base } of waitingDrafts()) {
    const id = await storeDraft(draft, base).catch(() => undefined);
    if (id === undefined) continue;
    ids.set(draft.writer, id);
    if (recall("localStorage", key) === text) forget("localStorage", key);
  }
  return ids;
}

export function eraseWaiting(id: string): void {
  for (const { key, draft } of waitingDrafts()) if (draft.id === id) forget("localStorage", key);
}
