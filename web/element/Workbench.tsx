// Input, output and diagnostics, and the editors of a dialect and of patterns if the example has them.

import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Input } from "../engine/protocol.ts";
import { Diagnostics } from "../ui/Diagnostics.tsx";
import { DEFINITIONS } from "../ui/definitions.ts";
import { Editor } from "../ui/Editor.tsx";
import { useProblems } from "../ui/problems.ts";
import { ExactSwitch } from "../ui/Switch.tsx";
import type { Session } from "../ui/session.ts";
import type { Answer } from "./Verdict.tsx";

interface Props {
  session: Session;
  readonly: boolean;
  answer: Answer | undefined;
}

const SCHEDULE_START = /^(?=module\b.*transform\.with_named_sequence)/m;

export function Workbench({ session, readonly, answer }: Props): JSX.Element {
  const isFixed = (input: Input): boolean => readonly || (answer !== undefined && answer !== input);
  const problems = useProblems(session);
  const state = session.state.value;
  const stale = session.stale.value;
  const log = session.result.value?.log;
  // An editor that has had text stays when the reader empties it.
  const used = useRef(new Set<Input>()).current;
  for (const { input } of DEFINITIONS) if (state[input].trim() || input === answer) used.add(input);
  // The schedule is the end of the source. Where it starts is settled before the reader edits it.
  const program = useRef(answer === "schedule" ? state.source.split(SCHEDULE_START)[0] : undefined).current;
  const definitions = DEFINITIONS.filter(({ input }) => used.has(input));

  return (
    <div class="workbench">
      <div class="pane input">
        <div class="pane-bar">
          <span class="caption">Input</span>
        </div>
        <Editor
          label="Input IR"
          text={program ?? state.source}
          onChange={isFixed("program") ? undefined : (source) => session.update({ source })}
          onView={(view) => program === undefined && problems.setView("program", view)}
        />
      </div>
      <div class={stale ? "pane output stale" : "pane output"}>
        <div class="pane-bar">
          <span class="caption">
            Output {stale && session.output.value && <span class="badge">last good result</span>}
          </span>
          {!answer && <ExactSwitch session={session} />}
        </div>
        <Editor label="Output IR" text={session.output.value.trimEnd()} />
      </div>
      {program !== undefined && (
        <div class="pane schedule">
          <div class="pane-bar">
            <span class="caption">
              Schedule <span class="badge">your answer</span>
            </span>
          </div>
          <Editor
            label="Schedule"
            text={state.source.slice(program.length)}
            onChange={readonly ? undefined : (schedule) => session.update({ source: program + schedule })}
          />
        </div>
      )}
      {definitions.length > 0 && (
        <div class="definitions">
          {definitions.map(({ input, label, format, language }) => (
            <div class="pane" key={input}>
              <div class="pane-bar">
                <span class="caption">
                  {label} <span class="format">{format}</span>
                  {input === answer && <span class="badge">your answer</span>}
                </span>
              </div>
              <Editor
                {...{ label, language }}
                text={state[input]}
                onChange={isFixed(input) ? undefined : (text) => session.update({ [input]: text })}
                onView={(view) => problems.setView(input, view)}
              />
            </div>
          ))}
        </div>
      )}
      {log && (
        <div class="pane log">
          <div class="pane-bar">
            <span class="caption">Log</span>
          </div>
          <Editor label="Log" text={log.trimEnd()} />
        </div>
      )}
      <Diagnostics
        session={session}
        onReveal={problems.reveal}
        onFix={readonly ? undefined : (diagnostic) => isFixed(diagnostic.input) || problems.mend(diagnostic)}
      />
    </div>
  );
}
