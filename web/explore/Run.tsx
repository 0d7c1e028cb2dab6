// Runs a function of the input and of the output, side by side.

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Mishap, Ran } from "../engine/protocol.ts";
import { reduce } from "../playground/Testing.tsx";
import { type Call, shownCall } from "../ui/call.ts";
import { Message } from "../ui/Message.tsx";
import { requestOf } from "../ui/state.ts";
import { Value } from "../ui/Value.tsx";
import { Costs } from "./Costs.tsx";
import { ask, useAnswer } from "./historian.ts";
import { wantedCall } from "./meaning.ts";
import { Empty, LineLink } from "./parts.tsx";
import { shown } from "./shown.ts";

export function Run(): JSX.Element {
  const { state } = shown.value;
  const listed = useAnswer(async () => (state ? ask("runnables", [requestOf(state)]) : []), [state]);
  const functions: Call[] = listed.value ?? [];
  const wanted = wantedCall.value;
  const index = functions.findIndex(({ part, name }) => part === wanted?.part && name === wanted.name);
  const call = index >= 0 ? wanted : (functions.find(({ name }) => name === "main") ?? functions[0]);
  const runs = useAnswer(
    async () => state && call && ask("call", [requestOf(state), call.part, call.name, call.arguments]),
    [state, call?.part, call?.name, call?.arguments],
  );
  useEffect(() => {
    shownCall.value = call;
    return () => (shownCall.value = undefined);
  }, [call]);
  if (!call) return <Empty answer={listed}>There is nothing to run: that takes a valid function with a body.</Empty>;

  const isSplit = functions.some(({ part }) => part > 0);
  const position = functions.findIndex(({ part, name }) => part === call.part && name === call.name);
  const sample = functions[position]?.arguments;
  return (
    <>
      <div class="view-bar call">
        <select
          aria-label="Function"
          value={position}
          onChange={(event) => (wantedCall.value = functions[Number(event.currentTarget.value)])}
        >
          {functions.map(({ part, name }, at) => (
            <option key={at} value={at}>
              @{name} {isSplit && `in part ${part + 1}`}
            </option>
          ))}
        </select>
        {(sample || call.arguments) && (
          <textarea
            aria-label="Arguments"
            rows={call.arguments.length > 60 ? 3 : 1}
            spellcheck={false}
            autocapitalize="off"
            placeholder={sample}
            value={call.arguments}
            onInput={(event) => (wantedCall.value = { ...call, arguments: event.currentTarget.value })}
          />
        )}
      </div>
      {runs.value ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, by keyboard too
        <div class="runs" tabIndex={0}>
          <Side title="Input" ran={runs.value.input} />
          <Side
            title="Output"
            ran={runs.value.output}
            onReduce={() => reduce([`--run=${call.name}`, ...(call.arguments ? [`--args=${call.arguments}`] : [])])}
          />
        </div>
      ) : (
        <Empty answer={{ ...runs, isKnown: runs.failure !== undefined }}>{null}</Empty>
      )}
      {state && <Costs {...{ state, call }} />}
    </>
  );
}

function Side({ title, ran, onReduce }: { title: string; ran: Ran | undefined; onReduce?(): void }): JSX.Element {
  const isSilent = ran && !ran.printed && ran.values.length + ran.mishaps.length === 0;
  return (
    <section aria-label={`Run of the ${title.toLowerCase()}`}>
      <h2>{title}</h2>
      {ran?.printed && <pre>{ran.printed}</pre>}
      {ran?.values.map((value) => (
        <Value key={value.label} {...value} />
      ))}
      {ran?.mishaps.map((mishap, at) => (
        <MishapLine key={at} {...mishap} />
      ))}
      {onReduce && ran?.mishaps.some(({ kind }) => kind === "error") && (
        <button type="button" class="soft" onClick={onReduce}>
          Reduce
        </button>
      )}
      {isSilent && <p class="note">It returns, and gives nothing.</p>}
      {!ran && <p class="note">There is no output, since a pass failed.</p>}
    </section>
  );
}

function MishapLine({ kind, message, line }: Mishap): JSX.Element {
  return (
    <p class={kind}>
      <Message text={message} /> <LineLink line={line} />
    </p>
  );
}
