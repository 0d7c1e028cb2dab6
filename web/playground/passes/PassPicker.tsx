// "Add pass": the passes that would change the result, and then all of them by group.

import { signal, useSignal } from "@preact/signals";
import { SlidersHorizontal } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { engine } from "../../engine/browser.ts";
import type { PassInfo } from "../../engine/protocol.ts";
import { ask } from "../../explore/historian.ts";
import { requestOf } from "../../ui/state.ts";
import { session } from "../document.ts";
import { MenuItem } from "../Menu.tsx";
import { complain } from "../notice.ts";
import { PassOptions } from "./PassOptions.tsx";

/** If the engine takes longer, the list shows without its first group. */
const PATIENCE_MS = 400;

export const passes = signal<PassInfo[] | undefined>(undefined);

export function loadPasses(): void {
  if (!passes.peek()) engine.call("passes", []).then((all) => (passes.value = all), complain);
}

/** Groups of all dialects come before those of one, whose names are in lower case. */
function grouped(all: PassInfo[], changing: string[]): [string, PassInfo[]][] {
  const groups = [...Map.groupBy(all, ({ group }) => group)].sort(([a], [b]) => (a < b ? -1 : 1));
  const first = all.filter(({ name }) => changing.includes(name));
  return first.length > 0 ? [["Would change the result", first], ...groups] : groups;
}

export function PassPicker({ onPick }: { onPick(text: string): void }): JSX.Element {
  const query = useSignal("");
  const changing = useSignal<string[] | undefined>(undefined);
  const search = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    search.current?.focus();
    loadPasses();
    const run = new AbortController();
    const timer = setTimeout(() => (changing.value ??= []), PATIENCE_MS);
    ask("changingPasses", requestOf(session.state.peek()), run.signal).then(
      (names) => (changing.value = names),
      () => (changing.value = []),
    );
    return () => {
      clearTimeout(timer);
      run.abort();
    };
  }, []);

  const words = query.value.toLowerCase().split(/\s+/);
  const fits = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const found = passes.value?.filter(({ name, summary }) => fits(`${name} ${summary}`));
  const rank = ({ name }: PassInfo): number => Number(name === query.value.trim()) + Number(fits(name));
  found?.sort((a, b) => rank(b) - rank(a));
  const isSearching = query.value.trim() !== "";
  const groups = found && changing.value && !isSearching ? grouped(found, changing.value) : [];
  const pickFirst = (event: Event): void => {
    event.preventDefault();
    list.current?.querySelector("button")?.click();
  };
  const rows = (some: PassInfo[]): JSX.Element[] => some.map((pass) => <Row key={pass.name} {...{ pass, onPick }} />);
  return (
    <>
      <form onSubmit={pickFirst}>
        <input
          type="search"
          aria-label="Search passes"
          placeholder="Search passes"
          ref={search}
          onInput={(event) => {
            query.value = event.currentTarget.value;
          }}
        />
      </form>
      <div ref={list}>
        {found && isSearching && rows(found)}
        {groups.map(([title, members]) => (
          <section key={title} aria-label={title}>
            <h3>{title}</h3>
            {rows(members)}
          </section>
        ))}
        {found?.length === 0 && <p>No pass has these words.</p>}
      </div>
    </>
  );
}

function Row({ pass, onPick }: { pass: PassInfo; onPick(text: string): void }): JSX.Element {
  const isOpen = useSignal(false);
  const shown = useSignal(pass.name);
  // A click may come before the engine has written the option that was just typed.
  const latest = useRef(Promise.resolve(pass.name));
  const change = (next: (text: string) => Promise<string>): void => {
    latest.current = latest.current.then(next);
    latest.current.then((text) => (shown.value = text), complain);
  };
  const add = (): void => void latest.current.then(onPick, complain);
  return (
    <div class="pick">
      <MenuItem title={pass.name} detail={pass.summary} isCode onClick={add} />
      {pass.options.length > 0 && (
        <button
          type="button"
          aria-label={`Options of ${pass.name}`}
          title="Options"
          aria-expanded={isOpen.value}
          onClick={() => (isOpen.value = !isOpen.value)}
        >
          <SlidersHorizontal />
        </button>
      )}
      {isOpen.value && (
        <div class="pick-options">
          <PassOptions text={shown.value} options={pass.options} onChange={change} />
          <MenuItem title="Add with these options" detail={shown.value} onClick={add} />
        </div>
      )}
    </div>
  );
}
