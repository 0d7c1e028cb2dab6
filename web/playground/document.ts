// The program that is open: where it comes from, and how it is kept.

import { signal } from "@preact/signals";
import { fromFragment } from "../ui/link.ts";
import { Session } from "../ui/session.ts";
import { cleanText, type State } from "../ui/state.ts";
import { type Draft, lastDraft, markShown, saveDraft } from "./drafts.ts";
import { FIRST_EXAMPLE } from "./examples.ts";
import { complain, notify } from "./notice.ts";

const SAVE_DELAY_MS = 250;
const MAX_FILE_MIB = 64;

const first = lastDraft();

export const session = new Session(first?.state ?? FIRST_EXAMPLE.state);

/** The key of the draft that is open. An example or a link has none until it is edited. */
export const draftKey = signal(first?.key);
/** Whether the browser took the last change. */
export const isStored = signal(true);

/** The state as it was opened or last saved. */
let kept = session.state.peek();
let timer: ReturnType<typeof setTimeout> | undefined;

function save(): void {
  const state = session.state.peek();
  if (state === kept) return;
  kept = state;
  const { key, stored } = saveDraft(state, draftKey.peek());
  draftKey.value = key;
  isStored.value = stored;
}

/** The address must not go on naming a link that is no longer what is shown. */
function leaveLink(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

function show(state: State, key?: string): void {
  kept = state;
  session.open(state);
  draftKey.value = key;
}

export function openDraft({ key, state }: Draft): void {
  save();
  leaveLink();
  if (key !== draftKey.peek()) show(state, key);
  markShown(key);
}

/** Opens something beside the draft, and says where the draft went. */
function openBeside(state: State): void {
  save();
  const [key, left] = [draftKey.peek(), session.state.peek()];
  show(state);
  if (key === undefined) return;
  const run = (): void => openDraft({ key, state: left, savedAt: 0 });
  notify({ text: "Your draft is kept under Drafts.", action: { label: "Back to it", run } });
}

export function openExample(state: State): void {
  openBeside(state);
  leaveLink();
}

export function openFile(file: File): void {
  if (file.size > MAX_FILE_MIB << 20) {
    complain(`${file.name} is larger than the ${MAX_FILE_MIB} MiB that the page opens. Use irlab-opt for it.`);
    return;
  }
  // Unlike `file.text()`, a reader goes by the byte-order mark.
  const reader = new FileReader();
  reader.onerror = () => complain(`${file.name} could not be read.`);
  reader.onload = () => {
    openBeside({ ...session.state.peek() });
    session.update({ source: cleanText(reader.result as string) });
  };
  reader.readAsText(file);
}

async function openLink(): Promise<void> {
  const fragment = location.hash;
  if (fragment.length <= 1) return;
  try {
    openBeside(await fromFragment(fragment));
  } catch (error) {
    complain(error);
  }
}

/** Opens the address's link, if it has one, and from then on saves each change. */
export async function start(): Promise<void> {
  if (first) markShown(first.key);
  await openLink();
  addEventListener("hashchange", openLink);
  session.state.subscribe((state) => {
    if (state === kept) return;
    leaveLink();
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_DELAY_MS);
  });
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", save);
}
