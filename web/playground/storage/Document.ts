// One program with all that belongs to it, and the saving of it.

import { signal } from "@preact/signals";
import type { Memory } from "../../ui/memory.ts";
import type { State } from "../../ui/state.ts";
import type { Example } from "../firstExample.ts";
import { type Draft, isSameState, loadDraft, randomName, type Stamp, storeDraft } from "./drafts.ts";
import { hold } from "./tabs.ts";
import { leaveWaiting, withdraw } from "./waiting.ts";

/** A draft is saved in a pause of the typing, or else after a while. */
const PAUSE_MS = 400;
const LONGEST_WAIT_MS = 5000;

/** An example or a link is no draft until it is edited. */
export type Status = "untouched" | "saving" | "saved" | "failed";

let hasAskedToPersist = false;

export class Document {
  readonly id = signal(randomName());
  readonly status = signal<Status>("untouched");
  readonly writer = randomName();
  /** The history of each editor, while another document is open. */
  readonly editors = new Map<string, Memory>();
  state: State;
  name: string;
  /** The title of the example that it began as. */
  example: string | undefined;
  changedAt = 0;
  /** The version in storage that the state grew out of. */
  #base: Stamp | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #waitsSince = 0;
  #work = Promise.resolve();
  #release: (() => void) | undefined;

  constructor(state: State, name = "") {
    this.state = state;
    this.name = name;
  }

  static of(draft: Draft): Document {
    const made = new Document(draft.state, draft.name);
    made.adopt(draft);
    return made;
  }

  static ofExample({ title, state }: Example): Document {
    const made = new Document(state);
    made.example = title;
    return made;
  }

  get isUnsaved(): boolean {
    return this.status.peek() === "saving" || this.status.peek() === "failed";
  }

  get draft(): Draft {
    return { id: this.id.peek(), state: this.state, savedAt: this.changedAt, name: this.name, writer: this.writer };
  }

  /** Takes what storage has, which another tab may have written since. */
  adopt({ id, state, savedAt, writer }: Draft): void {
    if (!isSameState(state, this.state)) this.state = state;
    this.id.value = id;
    this.changedAt = savedAt;
    this.#base = { writer, savedAt };
    this.status.value = "saved";
  }

  change(state: State): void {
    this.state = state;
    // Each version has a later time than the one before, even if the clock is put back.
    this.changedAt = Math.max(Date.now(), this.changedAt + 1);
    if (this.status.peek() !== "failed") this.status.value = "saving";
    if (this.#timer === undefined) this.#waitsSince = this.changedAt;
    if (this.changedAt - this.#waitsSince > LONGEST_WAIT_MS) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), PAUSE_MS);
  }

  /** Settles when `status` says what came of it. */
  save(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#next(() => this.#write());
  }

  /** Tells other tabs that it is open here. */
  enter(): Promise<void> {
    return this.#next(() => this.#hold());
  }

  /** Saves it, and lets other tabs write over it. */
  leave(): Promise<void> {
    void this.check();
    void this.save();
    return this.#next(async () => {
      this.#release?.();
      this.#release = undefined;
    });
  }

  /** Saves it anew if storage no longer has it: it may be cleared, or another tab may not have known of this one. */
  check(): Promise<void> {
    return this.#next(async () => {
      if (this.status.peek() !== "saved") return;
      const stored = await loadDraft(this.id.peek()).catch(() => undefined);
      if (!stored || !isSameState(stored.state, this.state)) this.change(this.state);
    });
  }

  /** For a page that is closing, and cannot wait. Says whether the last change is safe. */
  rescue(): boolean {
    return !this.isUnsaved || leaveWaiting(this.draft, this.#base);
  }

  #next(task: () => Promise<void>): Promise<void> {
    this.#work = this.#work.then(task);
    return this.#work;
  }

  async #hold(): Promise<void> {
    const release = this.#release;
    this.#release = await hold(this.id.peek(), this.writer);
    release?.();
  }

  async #write(): Promise<void> {
    if (!this.isUnsaved) return;
    const draft = this.draft;
    try {
      const id = await storeDraft(draft, this.#base);
      this.id.value = id;
      if (id !== draft.id && this.#release) await this.#hold();
      const isLatest = draft.savedAt === this.changedAt;
      if (isLatest) withdraw(this.writer);
      this.status.value = isLatest ? "saved" : "saving";
    } catch {
      this.status.value = "failed";
      return;
    }
    // Otherwise a browser may clear the storage of a site when the disk fills up, or after a week without a visit.
    if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
    hasAskedToPersist = true;
  }
}
