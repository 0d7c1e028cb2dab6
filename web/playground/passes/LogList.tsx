// The passes of a pasted log, each with the function that it ran on.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { LogRow, MeaningVerdict } from "../../engine/protocol.ts";
import { listedRows, logFunction, logRow, logRows, onlyChanges, pickedRow } from "../../explore/log.ts";
import { verdicts } from "../../explore/meaning.ts";
import { choose } from "../../explore/pointing.ts";
import { Switch } from "../../ui/Switch.tsx";
import { MeaningAccount, MeaningMark } from "./Meaning.tsx";
import { Outcome } from "./Outcome.tsx";

/** So many rows are drawn at once. */
const PAGE = 300;

export function LogList(): JSX.Element {
  const rows = logRows.value;
  const listed = listedRows.value;
  const functions = useMemo(() => [...new Set(rows.flatMap((row) => row.functions))].sort(), [rows]);
  const list = useRef<HTMLOListElement>(null);
  const position = listed.indexOf(logRow.value ?? -1);
  const from = Math.max(0, Math.floor(position / PAGE) * PAGE);
  const isMoving = useSignal(false);

  const pick = (index: number | undefined): void => {
    const row = rows[index ?? -1];
    if (!row) return;
    pickedRow.value = index;
    choose({ side: "input", line: row.line });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    isMoving.value = true;
    pick(listed[position + by]);
  };
  useLayoutEffect(() => {
    const row = list.current?.querySelector<HTMLElement>("[aria-current=true] button");
    row?.scrollIntoView({ block: "nearest" });
    if (isMoving.peek()) row?.focus();
    isMoving.value = false;
  }, [logRow.value, listed]);

  return (
    <>
      <div class="view-bar">
        <select
          aria-label="Function"
          value={logFunction.value ?? ""}
          onChange={(event) => (logFunction.value = event.currentTarget.value || undefined)}
        >
          <option value="">All functions</option>
          {functions.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <Switch
          label="Changes"
          hint="List only the passes that changed something"
          on={onlyChanges.value}
          onChange={(on) => (onlyChanges.value = on)}
        />
      </div>
      <div class="pipeline">
        {from > 0 && (
          <button type="button" class="more" onClick={() => pick(listed[from - 1])}>
            {from} earlier
          </button>
        )}
        <ol class="passes" aria-label="Dumps" ref={list} onKeyDown={onKeyDown}>
          {listed.slice(from, from + PAGE).map((index) => {
            const row = rows[index];
            return (
              row && (
                <Row
                  key={index}
                  row={row}
                  verdict={verdicts.value.get(index)}
                  isCurrent={index === logRow.value}
                  onClick={() => pick(index)}
                />
              )
            );
          })}
        </ol>
        {listed.length > from + PAGE && (
          <button type="button" class="more" onClick={() => pick(listed[from + PAGE])}>
            {listed.length - from - PAGE} later
          </button>
        )}
        {listed.length === 0 && <p class="hint">No pass of this log changed it.</p>}
      </div>
    </>
  );
}

interface RowProps {
  row: LogRow;
  verdict: MeaningVerdict | undefined;
  isCurrent: boolean;
  onClick(): void;
}

function Row({ row, verdict, isCurrent, onClick }: RowProps): JSX.Element {
  const { name, flag, symbol, functions, isCompared, hasChanged, hasFailed } = row;
  const changed = hasChanged && functions.length > 0 ? `: ${functions.slice(0, 9).join(", ")}` : "";
  return (
    <li class={hasChanged || hasFailed ? "pass" : "pass idle"} aria-current={isCurrent}>
      <div class="pass-line">
        <button type="button" class="pass-name" title={name} tabIndex={isCurrent ? 0 : -1} onClick={onClick}>
          <code>{flag}</code>
          {isCompared || hasFailed ? <Outcome stages={[row]} /> : <small class="outcome">not compared</small>}
          <small class="options">{symbol ?? `module${changed}`}</small>
        </button>
        <MeaningMark verdict={verdict} />
      </div>
      {verdict && (verdict.witness || isCurrent) && <MeaningAccount verdict={verdict} />}
    </li>
  );
}
