// The ops of a schedule that a pass carried out: which to show, and what that one did.

import type { JSX } from "preact";
import type { Transform } from "../engine/protocol.ts";
import { Message } from "../ui/Message.tsx";
import { requestOf, type State } from "../ui/state.ts";
import { ask, useAnswer } from "./historian.ts";
import { LineLink } from "./parts.tsx";
import { moment } from "./shown.ts";

interface PickerProps {
  stage: number;
  transforms: Transform[];
  picked: number | undefined;
  /** While one step is shown, the picker names the transform that it belongs to. */
  step: number | undefined;
}

export function TransformPicker({ stage, transforms, picked, step }: PickerProps): JSX.Element | null {
  if (transforms.length === 0) return null;
  const owner = transforms.findIndex(({ from, to }) => step !== undefined && from <= step && step < to);
  const pick = (transform: number): void => {
    moment.value = transform < 0 ? { stage } : { stage, transform };
  };
  return (
    <select
      aria-label="Transform"
      value={picked ?? owner}
      onChange={(event) => pick(Number(event.currentTarget.value))}
    >
      <option value={-1}>Whole schedule</option>
      {transforms.map(({ name }, at) => (
        <option key={at} value={at}>
          {at + 1}. {name.split(".").at(-1)}
        </option>
      ))}
    </select>
  );
}

interface AccountProps {
  state: State;
  stage: number;
  transform: Transform;
}

export function TransformAccount({ state, stage, transform: { name, line, from, to } }: AccountProps): JSX.Element {
  const { value, failure } = useAnswer(
    () => ask("checkRange", [requestOf(state), stage, from, to]),
    [state, stage, from, to],
  );
  return (
    <>
      <p>
        <code class="name">{name}</code> <LineLink line={line} />
      </p>
      <p class={value?.witness ? "error" : undefined}>
        <Message text={failure ?? value?.summary ?? "Checking the meaning…"} />
      </p>
      {value?.reasons.map((reason) => (
        <p key={reason}>
          <Message text={reason} />
        </p>
      ))}
    </>
  );
}
