import type { JSX } from "preact";
import type { Session } from "./session.ts";

interface Props {
  label: string;
  hint: string;
  on: boolean;
  onChange(on: boolean): void;
}

export function Switch({ label, hint, on, onChange }: Props): JSX.Element {
  return (
    <label class="switch" title={hint}>
      <input type="checkbox" checked={on} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

export function ExactSwitch({ session }: { session: Session }): JSX.Element {
  return (
    <Switch
      label="Exactly as mlir-opt"
      hint="Read strictly and number the values afresh, as mlir-opt --allow-unregistered-dialect does"
      on={session.exact.value}
      onChange={(exact) => session.update({ exact })}
    />
  );
}
