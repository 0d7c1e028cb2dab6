// Input, output and diagnostics, and the editors of a schedule, a dialect and patterns if the example has them.

import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { Diagnostics } from "../ui/Diagnostics.tsx";
import { DEFINITIONS } from "../ui/definitions.ts";
import { Editor } from "../ui/Editor.tsx";
import { type TextName, useProblems } from "../ui/problems.ts";
import { ExactSwitch } from "../ui/Switch.tsx";
import type { Session } from "../ui/session.ts";
import { inSchedule, payloadOf } from "./schedule.ts";
import type { Answer } from "./Verdict.tsx";

interface Props {
  session: Session;
  readonly: boolean;
  answer: Answer | undefined;
}

export function Workbench({ session, readonly, answer }: Props): JSX.Element {
  const state = session.state.value;
  const stale = session.stale.value;
  const log = session.result.value?.log;
  const isFixed = (input: TextName): boolean => readonly || (answer !== undefined && answer !== input);

  // Where the schedule starts is settled before the reader edits it.
  const [payload] = useState(() => (answer === "schedule" ? payloadOf(state.source) : undefined));
  const problems = useProblems(session, {
    relocate: (diagnostic) => (payload === undefined ? diagnostic : inSchedule(payload, diagnostic)),
  });

  // An editor that has had text stays when the reader empties it.
  const used = useRef(new Set<TextName>()).current;
  for (const { input } of DEFINITIONS) {
    if (state[input].trim() || input === answer) used.add(input);
  }
  const definitions = DEFINITIONS.filter(({ input }) => used.has(input));

  return (
    <div class="workbench">
      <Pane kind="input" title="Input">
        <Editor
          label="Input IR"
          text={payload?.trimEnd() ?? state.source}
          onChange={isFixed("program") ? undefined : (source) => session.update({ source })}
          onView={(view) => problems.setView("program", view)}
        />
      </Pane>
      <Pane
        kind={stale ? "output stale" : "output"}
        title="Output"
        badge={stale && session.output.value && "last good result"}
        tools={!answer && <ExactSwitch session={session} />}
      >
        <Editor label="Output IR" text={session.output.value.trimEnd()} />
      </Pane>
      {payload !== undefined && (
        <Pane kind="schedule" title="Schedule" badge="your answer">
          <Editor
            label="Schedule"
            text={state.source.slice(payload.length)}
            onChange={readonly ? undefined : (schedule) => session.update({ source: payload + schedule })}
            onView={(view) => problems.setView("schedule", view)}
          />
        </Pane>
      )}
      {definitions.length > 0 && (
        <div class="definitions">
          {definitions.map(({ input, label, format, language }) => (
            <Pane key={input} kind={input} title={label} format={format} badge={input === answer && "your answer"}>
              <Editor
                {...{ label, language }}
                text={state[input]}
                onChange={isFixed(input) ? undefined : (text) => session.update({ [input]: text })}
                onView={(view) => problems.setView(input, view)}
              />
            </Pane>
          ))}
        </div>
      )}
      {log && (
        <Pane kind="log" title="Log">
          <Editor label="Log" text={log.trimEnd()} />
        </Pane>
      )}
      <Diagnostics {...{ session, problems, isFixed }} />
    </div>
  );
}

interface PaneProps {
  kind: string;
  title: string;
  format?: string;
  badge?: string | false;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

function Pane({ kind, title, format, badge, tools, children }: PaneProps): JSX.Element {
  return (
    <div class={`pane ${kind}`}>
      <div class="pane-bar">
        <span class="caption">
          {title} {format && <span class="format">{format}</span>} {badge && <span class="badge">{badge}</span>}
        </span>
        {tools}
      </div>
      {children}
    </div>
  );
}
