import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Call } from "../ui/call.ts";
import { toFragment } from "../ui/link.ts";
import { PipelineField } from "../ui/PipelineField.tsx";
import type { Session } from "../ui/session.ts";
import { withFlag } from "../ui/state.ts";
import { Run, Steps } from "./Extras.tsx";
import { type Answer, Verdict } from "./Verdict.tsx";
import { Workbench } from "./Workbench.tsx";

interface Props {
  session: Session;
  readonly: boolean;
  /** In an exercise, all else is fixed. */
  answer: Answer | undefined;
  /** The function whose result is shown. */
  call: Call | undefined;
  showsSteps: boolean;
  /** The address of the full playground. */
  playground: string | undefined;
  onReset(): void;
}

export function Example({ session, readonly, answer, call, showsSteps, playground, onReset }: Props): JSX.Element {
  const state = session.state.value;
  const [fragment, setFragment] = useState<string | undefined>(undefined);
  useEffect(() => {
    let isCurrent = true;
    // A program that is too large for a link gets none.
    const made = toFragment(state).catch(() => undefined);
    void made.then((fragment) => isCurrent && setFragment(fragment));
    return () => {
      isCurrent = false;
    };
  }, [state]);

  const arePassesFixed = readonly || (answer ?? "passes") !== "passes";
  return (
    <div class="example">
      <div class="toolbar">
        <span class="caption">Passes</span>
        <PipelineField session={session} readonly={arePassesFixed} />
        {state.flags.map((flag) => (
          <button
            key={flag}
            type="button"
            class="flag"
            aria-label={`Remove ${flag}`}
            disabled={arePassesFixed}
            onClick={() => session.update({ flags: withFlag(state.flags, flag, false) })}
          >
            <code>{flag}</code> {!arePassesFixed && "×"}
          </button>
        ))}

        {!readonly && (
          <button type="button" onClick={onReset}>
            Reset
          </button>
        )}
        {playground && fragment && (
          <a class="button" href={playground + fragment} target="_blank" rel="noopener">
            Open in playground
          </a>
        )}
      </div>
      <Workbench {...{ session, readonly, answer }} />
      {showsSteps && <Steps state={state} />}
      {call && <Run state={state} call={call} />}
      {answer && <Verdict session={session} />}
    </div>
  );
}
