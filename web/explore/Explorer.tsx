// The views that look into a run. Their code is loaded, and their work is done, only when one is opened.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { session } from "../playground/document.ts";
import { notify, RELOAD } from "../playground/notice.ts";
import { moment, VIEWS, view } from "./ask.ts";

const LOG = "// -----// IR Dump ";

export function Explorer(): JSX.Element {
  const panels = useSignal<typeof import("./panels.ts") | undefined>(undefined);
  const pane = useRef<HTMLElement>(null);
  const [open, isLog] = [view.value, session.state.value.source.includes(LOG)];
  useEffect(() => {
    if (!isLog) return;
    [view.value, moment.value] = ["Timeline", undefined];
  }, [isLog]);
  useEffect(() => {
    // A new release may have taken the place of this one's files.
    const offerReload = (): void => notify({ text: "The view could not be loaded.", isError: true, action: RELOAD });
    if (open) import("./panels.ts").then((loaded) => (panels.value = loaded), offerReload);
  }, [open]);

  const Panel = open && panels.value?.PANELS[open];
  const toggle = (name: typeof open): void => {
    view.value = name === open ? undefined : name;
    // On a narrow screen it opens below the edge.
    requestAnimationFrame(() => pane.current?.scrollIntoView({ block: "nearest" }));
  };
  return (
    <section ref={pane} class={open ? "pane explorer open" : "pane explorer"} aria-label="Explore">
      <div class="pane-bar">
        <span class="caption">Explore</span>
        {VIEWS.map((name) => (
          <button key={name} type="button" aria-pressed={name === open} onClick={() => toggle(name)}>
            {name}
          </button>
        ))}
      </div>
      {Panel && <Panel />}
    </section>
  );
}
