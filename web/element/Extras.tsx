// What an example shows below its output, where its author asks: the steps of its passes, and what it computes.

import type { JSX } from "preact";
import { ask, useAnswer } from "../explore/historian.ts";
import type { Call } from "../ui/call.ts";
import { Message } from "../ui/Message.tsx";
import { requestOf, type State } from "../ui/state.ts";
import { Value } from "../ui/Value.tsx";

/** More of one pass are only counted. The playground shows them all. */
const MAX_STEPS = 50;

export function Steps({ state }: { state: State }): JSX.Element {
  const { value: stages = [], failure } = useAnswer(async () => {
    const request = requestOf(state);
    const stages = await ask("stages", [request]);
    const firsts = await Promise.all(stages.map((_, index) => ask("steps", [request, index, 0, MAX_STEPS])));
    return stages.map((stage, index) => ({ ...stage, firsts: firsts[index] ?? [] }));
  }, [state]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, by keyboard too
    <section class="extra" aria-label="Steps" tabIndex={0}>
      <span class="caption">Steps</span>
      {failure && <p>{failure}</p>}
      {stages.map(({ name, steps, firsts }, index) => (
        <div key={index}>
          <p>
            <code>{name}</code> {steps === 0 && "changes nothing."}
          </p>
          <ol>
            {firsts.map(({ name, op, line, law }, at) => (
              <li key={at}>
                <b>{name}</b> {op && <Message text={`on \`${op}\``} />}
                {line !== undefined && `, line ${line}`} <span class="law">{law && <Message text={law} />}</span>
              </li>
            ))}
          </ol>
          {steps > firsts.length && <p>and {steps - firsts.length} more</p>}
        </div>
      ))}
    </section>
  );
}

export function Run({ state, call }: { state: State; call: Call }): JSX.Element {
  const { part, name, arguments: values } = call;
  const { value, failure } = useAnswer(
    () => ask("call", [requestOf(state), part, name, values]),
    [state, name, values],
  );
  const ran = value?.output;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, by keyboard too
    <section class="extra runs" aria-label="Run" tabIndex={0}>
      <span class="caption">Run of @{name}</span>
      {failure && <p>{failure}</p>}
      {ran?.printed && <pre>{ran.printed}</pre>}
      {ran?.values.map((shown) => (
        <Value key={shown.label} {...shown} />
      ))}
      {ran?.mishaps.map(({ kind, message }, at) => (
        <p key={at} class={kind}>
          <Message text={message} />
        </p>
      ))}
    </section>
  );
}
