// Diagnostics in the editors: their marks, the way to each, and their fixes.

import type { EditorView } from "@codemirror/view";
import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Diagnostic, Input, Note } from "../engine/protocol.ts";
import { checkMarks, type Mark, markLines } from "./marks.ts";
import type { Session } from "./session.ts";

/** What an editor holds: an input of the engine, or the end of the program, which an exercise shows apart. */
export type TextName = Input | "schedule";

export type Place = Omit<Note, "input"> & { input: TextName };
export type Problem = Omit<Diagnostic, "input" | "notes"> & { input: TextName; notes: Place[] };

interface Options {
  /** Brings an editor into view, and settles when it is there. */
  show?(input: TextName): Promise<void>;
  /** For editors that do not each hold a whole input. */
  relocate?(diagnostic: Diagnostic): Problem;
}

export class Problems {
  /** Errors come first: only a few rows are in sight. */
  readonly list: ReadonlySignal<Problem[]>;
  /** Whether they are about the texts that the editors hold. */
  readonly isFresh: ReadonlySignal<boolean>;
  #session: Session;
  #options: Options;
  #views = signal<ReadonlyMap<TextName, EditorView>>(new Map());

  constructor(session: Session, options: Options) {
    this.#session = session;
    this.#options = options;
    this.isFresh = computed(() => {
      const run = session.result.value?.state;
      const { source, dialect, patterns } = session.state.value;
      return run?.source === source && run.dialect === dialect && run.patterns === patterns;
    });
    this.list = computed(() => {
      const diagnostics = session.result.value?.diagnostics ?? [];
      const sorted = diagnostics.toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
      return options.relocate ? sorted.map(options.relocate) : sorted;
    });
  }

  viewOf(input: TextName): EditorView | undefined {
    return this.#views.peek().get(input);
  }

  setView(input: TextName, view: EditorView): void {
    this.#views.value = new Map(this.#views.peek()).set(input, view);
  }

  reveal({ input, from, to }: Place): void {
    void this.#select(input, to, from);
  }

  mend({ input, fix }: Problem): void {
    if (!fix || !this.isFresh.peek()) return;
    this.viewOf(input)?.dispatch({ changes: { from: fix.from, to: fix.to, insert: fix.text } });
    const end = fix.from + fix.text.length;
    void this.#select(input, end, end);
  }

  /** Until the result for its text comes, an editor moves the old marks along with the edits. */
  mark(): void {
    const problems = this.list.value;
    const views = this.#views.value;
    if (!this.isFresh.peek()) return;
    for (const [input, view] of views) {
      const own = problems.filter((problem) => problem.input === input && problem.line > 0);
      void underline(view, own);
    }
    const program = views.get("program");
    const checks = this.#session.result.peek()?.checks ?? [];
    const marks = checks.map(({ line, state }): Mark => [line, `check-${state}`]);
    if (program) markLines(program, marks, checkMarks);
  }

  async #select(input: TextName, anchor: number, head: number): Promise<void> {
    await this.#options.show?.(input);
    const view = this.viewOf(input);
    if (!view) return;
    const end = view.state.doc.length;
    view.dispatch({ selection: { anchor: Math.min(anchor, end), head: Math.min(head, end) }, scrollIntoView: true });
    view.focus();
  }
}

/** Keeps the marks up to date, without drawing the component again. The options are read once. */
export function useProblems(session: Session, options: Options): Problems {
  const [problems] = useState(() => new Problems(session, options));
  useLayoutEffect(() => effect(() => problems.mark()), []);
  return problems;
}

/** The code for underlines is loaded with the first that there is. */
let lint: Promise<typeof import("./lint.ts")> | undefined;

async function underline(view: EditorView, problems: Problem[]): Promise<void> {
  const { doc } = view.state;
  if (problems.length > 0) lint ??= import("./lint.ts");
  const loaded = await lint;
  if (!loaded || doc !== view.state.doc) return;
  if (problems.length === 0 && loaded.diagnosticCount(view.state) === 0) return;
  const marks = problems.map(({ severity, message, help, from, to }) => ({
    from: Math.min(from, doc.length),
    to: Math.min(to, doc.length),
    severity: severity === "error" || severity === "warning" ? severity : ("info" as const),
    message: help ? `${message}\nhelp: ${help}` : message,
  }));
  view.dispatch(loaded.setDiagnostics(view.state, marks));
}
