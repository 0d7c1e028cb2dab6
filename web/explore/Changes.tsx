// What one pass did: as a whole, or step by step.

import type { JSX } from "preact";
import type { Stage } from "../engine/protocol.ts";
import { session } from "../playground/document.ts";
import { Message } from "../ui/Message.tsx";
import { requestOf, type State } from "../ui/state.ts";
import { Counts, StageAccount, StepAccount } from "./Accounts.tsx";
import { DiffView } from "./Diff.tsx";
import { ask, useAnswer } from "./historian.ts";
import { isLog, logFunction, logRow, logRows } from "./log.ts";
import { Account, Empty } from "./parts.tsx";
import { goTo, PAGE, pageAround, Scrubber, StepList } from "./Steps.tsx";
import { moment, selected, stagesOf, timeline } from "./shown.ts";
import { TransformAccount, TransformPicker } from "./Transforms.tsx";

export function Changes(): JSX.Element {
  if (isLog.value) return <LogChange />;
  const { state, stages = [], failure = session.failure.value } = timeline.value ?? {};
  const own = selected.value ? stagesOf(selected.value) : stages;
  const notable = own.find((stage) => stage.hasFailed) ?? own.find((stage) => stage.hasChanged) ?? own[0];
  const stage = stages[moment.value?.stage ?? -1] ?? notable;
  if (!state || !stage) {
    const isOff = selected.value?.enabled === false;
    return (
      <Empty answer={{ isKnown: state !== undefined || failure !== undefined, failure }}>
        {isOff ? "This pass is switched off." : "No pass has run. Add one, or mend the errors under Diagnostics."}
      </Empty>
    );
  }
  return <StageChange {...{ state, stages, stage }} />;
}

function StageChange({ state, stages, stage }: { state: State; stages: Stage[]; stage: Stage }): JSX.Element {
  const index = stages.indexOf(stage);
  const wanted = moment.value?.stage === index ? moment.value.step : undefined;
  const step = wanted !== undefined && wanted < stage.steps ? wanted : undefined;
  const from = pageAround(step ?? 0);
  const picked = moment.value?.stage === index ? moment.value.transform : undefined;
  const answer = useAnswer(async () => {
    const run = requestOf(state);
    const transforms = await ask("transforms", [run, index]);
    const transform = transforms[picked ?? -1];
    const first = transform?.from ?? from;
    const end = Math.min(first + PAGE, transform?.to ?? Infinity);
    const [diff, steps] = await Promise.all([
      transform ? ask("rangeDiff", [run, index, transform.from, transform.to]) : ask("diff", [run, index, step]),
      ask("steps", [run, index, first, end]),
    ]);
    return { diff, steps, from: first, step, transforms, transform };
  }, [state, index, step, picked]);
  const known = answer.value;
  const info = known?.step === undefined ? undefined : known.steps[known.step - known.from];
  const whole = known?.transform ? (
    <TransformAccount state={state} stage={index} transform={known.transform} />
  ) : (
    <StageAccount stage={stage} />
  );
  const account = info ? <StepAccount step={info} /> : whole;

  const pick = (at: number): void => {
    const enabled = state.steps.filter((other) => other.enabled);
    if (selected.value) selected.value = enabled[stages[at]?.step ?? -1];
    goTo(at, -1);
  };
  return (
    <>
      <div class="view-bar">
        <select aria-label="Pass" value={index} onChange={(event) => pick(Number(event.currentTarget.value))}>
          {stages.map(({ name }, at) => (
            <option key={at} value={at}>
              {at + 1}. {name}
            </option>
          ))}
        </select>
        {known && <TransformPicker stage={index} transforms={known.transforms} {...{ picked, step }} />}
        {stage.steps > 0 && <Scrubber {...{ stage, index }} at={step ?? -1} />}
      </div>
      <div class="change">{known?.diff && <DiffView diff={known.diff} />}</div>
      <div class={stage.steps > 0 ? "story with-steps" : "story"}>
        {stage.steps > 0 && known && <StepList {...{ stage, index }} at={step ?? -1} listed={known} />}
        <Account>{answer.failure ?? account}</Account>
      </div>
    </>
  );
}

function LogChange(): JSX.Element {
  const { source } = session.state.value;
  const index = logRow.value;
  const symbol = logFunction.value;
  const answer = useAnswer(
    async () => (index === undefined ? undefined : ask("logDiff", [source, index, symbol])),
    [logRows.value, index, symbol],
  );
  const row = logRows.value[index ?? -1];
  if (!row || !answer.value) return <Empty answer={answer}>Choose a row of the log.</Empty>;

  const isNarrowed = symbol !== undefined && symbol !== row.symbol;
  const subject = symbol ?? row.symbol;
  return (
    <>
      <div class="view-bar">
        <span class="title">
          <code class="name">{row.name}</code> on {subject ? <code>{subject}</code> : "the module"}
        </span>
      </div>
      <div class="change">
        <DiffView diff={answer.value} />
      </div>
      <div class="story">
        <Account>
          {row.hasFailed && <p class="error">This pass failed.</p>}
          {row.caveat && (
            <p class="warning">
              <Message text={row.caveat} />
            </p>
          )}
          {row.isCompared && !row.hasChanged && <p>This pass changed nothing.</p>}
          {row.hasChanged && (isNarrowed ? <p>Only this function is shown.</p> : <Counts counts={row.counts} />)}
        </Account>
      </div>
    </>
  );
}
