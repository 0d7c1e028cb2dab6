// The document that is open: where it comes from, and its place in the browser's history.

import { batch, effect, signal } from "@preact/signals";
import { fromFragment } from "../ui/link.ts";
import { Session } from "../ui/session.ts";
import { BLANK, cleanText, hasSwitch, type State } from "../ui/state.ts";
import { type Example, FIRST_EXAMPLE } from "./firstExample.ts";
import { complain, dismissPassing, notify } from "./notice.ts";
import { editor } from "./openTabs.ts";
import { Document } from "./storage/Document.ts";
import { documentOfFile, findDocument, listDrafts, opened } from "./storage/library.ts";
import { moveWaiting } from "./storage/waiting.ts";

const MAX_FILE_MIB = 64;
/** Storage that has not answered by then does not hold up the page. */
const PATIENCE_MS = 4000;

/** What an entry of the browser's history knows of its document. A link has its text in the address. */
interface Entry {
  id: string;
  writer: string;
  example: string | undefined;
}

export const current = signal(Document.ofExample(FIRST_EXAMPLE));
export const session = new Session(FIRST_EXAMPLE.state);

/** How many documents are on their way. */
export const opening = signal(0);

/** Counts the requests to open something. Of those that overlap, the last wins. */
let requests = 0;

const plainAddress = (): string => location.pathname + location.search;

function entryOf({ id, writer, example }: Document): Entry {
  return { id: id.value, writer, example };
}

type Finder = () => Document | Promise<Document | undefined>;

/** `isNew` gives it an entry of its own in the history. */
function open(find: Finder, isNew: boolean): Promise<void> {
  opening.value++;
  return switchTo(find, isNew).finally(() => opening.value--);
}

async function switchTo(find: Finder, isNew: boolean): Promise<void> {
  const request = ++requests;
  dismissPassing();
  const next = await find();
  await next?.enter();
  const left = current.peek();
  if (!next || next === left) return;
  if (request !== requests) return next.leave();

  if (isNew) history.pushState(entryOf(next), "", plainAddress());
  opened.add(next);
  batch(() => {
    current.value = next;
    editor.value = "program";
    session.open(next.state);
  });
  // An overlapping request for the same document may have let go of it.
  void next.enter();
  await left.leave();
  if (current.peek() === next) sayWhereItWent(left);
}

function sayWhereItWent(left: Document): void {
  const action = { label: "Back to it", run: () => openDraft(left.id.peek()) };
  const status = left.status.peek();
  if (status === "saved") notify({ text: "Your draft is kept under Drafts.", action });
  if (status === "failed") {
    notify({
      text: "Your draft could not be saved. It is under Drafts only until this tab closes.",
      isError: true,
      action,
    });
  }
}

export function openDraft(id: string): void {
  const find = async (): Promise<Document | undefined> => {
    const found = await findDocument(id);
    if (!found) complain("That draft has been deleted.");
    return found;
  };
  void open(find, true);
}

export function openExample(example: Example): void {
  void open(() => Document.ofExample(example), true);
}

/** Opens a draft that the page has made. */
export function openState(state: State): Promise<void> {
  const draft = new Document(state);
  draft.change(state);
  return open(() => draft, true);
}

export function openBlank(): void {
  void open(() => new Document({ ...BLANK, steps: FIRST_EXAMPLE.state.steps }), true);
}

/** A file gets the passes, the switches and the definitions that are there. Other flags were for the last program. */
export function openFile(file: File): void {
  if (file.size > MAX_FILE_MIB << 20) {
    complain(`${file.name} is larger than the ${MAX_FILE_MIB} MiB that the page opens. Use irlab-opt for it.`);
    return;
  }
  const state = session.state.peek();
  const flags = state.flags.filter(hasSwitch);
  const find = async (): Promise<Document> => {
    const fresh: State = { ...state, flags, source: cleanText(await textOf(file)) };
    return documentOfFile(fresh, file.name);
  };
  open(find, true).catch(() => complain(`${file.name} could not be read.`));
}

/** Unlike `file.text()`, a reader goes by the byte-order mark. */
function textOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = reject;
    reader.onload = () => resolve(reader.result as string);
    reader.readAsText(file);
  });
}

/** The document that the address and its entry in the history stand for. `moved` has the drafts with a new id. */
async function addressed(moved?: Map<string, string>): Promise<Document | undefined> {
  const { id, writer = "", example } = Object(history.state) as Partial<Entry>;
  const presentId = moved?.get(writer) ?? [...opened].find((other) => other.writer === writer)?.id.peek() ?? id;
  const found = presentId === undefined ? undefined : await findDocument(presentId);
  if (found) return found;
  if (location.hash.length > 1) {
    const state = await fromFragment(location.hash).catch(complain);
    return state ? new Document(state) : undefined;
  }
  return example === undefined ? undefined : exampleDocument(example);
}

async function exampleDocument(title: string): Promise<Document | undefined> {
  if (title === FIRST_EXAMPLE.title) return Document.ofExample(FIRST_EXAMPLE);
  const others = await import("./examples.ts").catch(complain);
  const example = others?.exampleNamed(title);
  return example && Document.ofExample(example);
}

async function firstDocument(): Promise<Document | undefined> {
  const found = await addressed(await moveWaiting());
  const [newest] = found ? [] : await listDrafts();
  return newest ? findDocument(newest.id) : found;
}

/** Opens what the address names, or else the newest draft, and from then on saves each change. */
export async function start(): Promise<void> {
  const first = async (): Promise<Document> => (await firstDocument()) ?? Document.ofExample(FIRST_EXAMPLE);
  await Promise.race([open(first, false), new Promise((late) => setTimeout(late, PATIENCE_MS))]);
  opened.add(current.peek());

  effect(() => {
    const document = current.value;
    const state = session.state.value;
    if (state === document.state) return;
    document.change(state);
    // The address must not go on naming a link that is no longer what is shown.
    if (location.hash) history.replaceState(entryOf(document), "", plainAddress());
  });
  effect(() => {
    const entry = entryOf(current.value);
    if (!location.hash) history.replaceState(entry, "");
  });
  addEventListener("popstate", () => open(addressed, false));
  keepOnLeaving();
}

function keepOnLeaving(): void {
  const rescue = (): boolean => [...opened].map((document) => document.rescue()).every(Boolean);
  addEventListener("beforeunload", (event) => rescue() || event.preventDefault());
  addEventListener("pagehide", rescue);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) void current.peek().save();
    else void current.peek().check();
  });
}
