// All documents: those that this tab has opened, and those in storage.

import type { State } from "../../ui/state.ts";
import { Document } from "./Document.ts";
import { type Draft, eraseDraft, isSameState, loadDraft, loadDrafts } from "./drafts.ts";
import { eraseWaiting, waitingDrafts } from "./waiting.ts";

/** They keep their editors' history, and their text if storage refuses it. */
export const opened = new Set<Document>();

export const openedWith = (id: string): Document | undefined => [...opened].find((other) => other.id.peek() === id);

/** Newest first. */
export async function listDrafts(): Promise<Draft[]> {
  const stored = await loadDrafts().catch(() => []);
  const waiting = waitingDrafts().map(({ draft }) => draft);
  const unsaved = [...opened].filter(({ isUnsaved }) => isUnsaved).map(({ draft }) => draft);
  const latest = new Map([...stored, ...waiting, ...unsaved].map((draft) => [draft.id, draft]));
  return [...latest.values()].sort((a, b) => b.savedAt - a.savedAt);
}

/** The document with this id, as it is now. */
export async function findDocument(id: string): Promise<Document | undefined> {
  const known = openedWith(id);
  const load = async (): Promise<Draft | undefined> =>
    waitingDrafts().findLast(({ draft }) => draft.id === id)?.draft ?? (await loadDraft(id).catch(() => undefined));
  if (!known) {
    const draft = await load();
    return draft && Document.of(draft);
  }
  await known.save();
  if (known.status.peek() !== "saved") return known;
  const draft = await load();
  if (draft) known.adopt(draft);
  else known.change(known.state);
  return known;
}

/** A file that is opened again is the same draft. */
export async function documentOfFile(state: State, name: string): Promise<Document> {
  const twin = (await listDrafts()).find((draft) => draft.name === name && isSameState(draft.state, state));
  const found = twin && (await findDocument(twin.id));
  if (found) return found;
  const made = new Document(state, name);
  made.change(state);
  return made;
}

/** Gives the way to undo it. */
export async function deleteDraft(draft: Draft): Promise<() => void> {
  const known = openedWith(draft.id);
  await known?.save();
  if (known?.status.peek() !== "failed") await eraseDraft(draft.id).catch(() => {});
  eraseWaiting(draft.id);
  if (known) opened.delete(known);
  return () => {
    const restored = Document.of(draft);
    opened.add(restored);
    restored.change(draft.state);
    void restored.save();
  };
}
