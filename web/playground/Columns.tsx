// Three columns, with dividers that can be dragged. On a phone they are tabs.

import { computed, signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { forget, recall, remember } from "../ui/storage.ts";
import { session } from "./document.ts";
import { COLUMNS, column } from "./openTabs.ts";
import { Tabs } from "./Tabs.tsx";

const KEY = "irlab.columns";
const LEAST_WIDTHS = [280, 200, 320];
const KEY_STEP = 24;

/** In pixels. As the window changes, the outer two share what the middle one leaves. */
const widths = signal(storedWidths());

const hasErrors = computed(() => session.result.value?.success === false || session.failure.value !== undefined);

function storedWidths(): number[] | undefined {
  const stored = recall("localStorage", KEY)?.split(",").map(Number);
  return stored?.length === 3 && stored.every((width) => width > 0) ? stored : undefined;
}

export function Columns({ children }: { children: ComponentChildren[] }): JSX.Element {
  const grid = useRef<HTMLDivElement>(null);
  const measure = (): number[] => [...(grid.current?.querySelectorAll(".column") ?? [])].map((it) => it.clientWidth);
  const [left, middle, right] = widths.value ?? [];
  const style = widths.value && { "--left": `${left}fr`, "--middle": `${middle}px`, "--right": `${right}fr` };

  const label = (name: (typeof COLUMNS)[number]): ComponentChildren => (
    <>
      {name}
      {name === "Input" && hasErrors.value && <span class="dot error" role="img" aria-label="with errors" />}
    </>
  );
  return (
    <>
      <nav class="column-tabs">
        <Tabs
          label="Columns"
          names={COLUMNS}
          open={column.value}
          onOpen={(name) => (column.value = name)}
          content={label}
        />
      </nav>
      <div class="columns" ref={grid} style={style}>
        {COLUMNS.map((name, index) => [
          index > 0 && <Divider key={index} index={index - 1} measure={measure} />,
          <section key={name} class={name === column.value ? "column open" : "column"} aria-label={`${name} column`}>
            {children[index]}
          </section>,
        ])}
      </div>
    </>
  );
}

/** It stands after the column with this index. */
function Divider({ index, measure }: { index: number; measure(): number[] }): JSX.Element {
  const drag = useRef<{ x: number; from: number[] } | undefined>(undefined);
  const move = (from: number[], wanted: number): void => {
    const spare = (at: number): number => Math.max(0, (from[at] ?? 0) - (LEAST_WIDTHS[at] ?? 0));
    const by = Math.round(Math.min(Math.max(wanted, -spare(index)), spare(index + 1)));
    const [before = 0, after = 0] = from.slice(index);
    widths.value = from.toSpliced(index, 2, before + by, after - by);
    remember("localStorage", KEY, widths.value.join());
  };
  const start = (event: PointerEvent): void => {
    event.preventDefault();
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    drag.current = { x: event.clientX, from: measure() };
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const by = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[event.key];
    if (by) move(measure(), by);
  };
  const reset = (): void => {
    widths.value = undefined;
    forget("localStorage", KEY);
  };
  const sum = (some: number[]): number => some.reduce((total, width) => total + width, 0);
  const all = widths.value ?? [38, 21, 41];
  return (
    // biome-ignore lint/a11y/useSemanticElements: an hr cannot be dragged
    <div
      class="divider"
      role="separator"
      tabIndex={0}
      title="Drag to resize; double-click to reset"
      aria-label={`Width of the ${COLUMNS[index]} column`}
      aria-orientation="vertical"
      aria-valuenow={Math.round((100 * sum(all.slice(0, index + 1))) / sum(all))}
      onPointerDown={start}
      onPointerMove={(event) => drag.current && move(drag.current.from, event.clientX - drag.current.x)}
      onLostPointerCapture={() => (drag.current = undefined)}
      onKeyDown={onKeyDown}
      onDblClick={reset}
    />
  );
}
