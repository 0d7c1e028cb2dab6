import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { engine } from "../../engine/browser.ts";
import type { PassInfo } from "../../engine/protocol.ts";
import { MenuItem } from "../Menu.tsx";
import { complain } from "../notice.ts";

export const passes = signal<PassInfo[] | undefined>(undefined);

export function loadPasses(): void {
  if (!passes.peek()) engine.call("passes", []).then((all) => (passes.value = all), complain);
}

export function PassPicker({ onPick }: { onPick(name: string): void }): JSX.Element {
  const query = useSignal("");
  const search = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);

  useEffect(() => {
    search.current?.focus();
    loadPasses();
  }, []);

  const words = query.value.toLowerCase().split(/\s+/);
  const fits = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const found = passes.value?.filter(({ name, summary }) => fits(`${name} ${summary}`));
  found?.sort((a, b) => Number(fits(b.name)) - Number(fits(a.name)));

  const pickFirst = (event: Event): void => {
    event.preventDefault();
    list.current?.querySelector("button")?.click();
  };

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
        {found?.map(({ name, summary }) => (
          <MenuItem key={name} title={name} detail={summary} isCode onClick={() => onPick(name)} />
        ))}
        {found?.length === 0 && <p>No pass has these words.</p>}
      </div>
    </>
  );
}
