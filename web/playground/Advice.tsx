import type { ComponentChildren, JSX } from "preact";

const MAX_NAMED = 4;

/** The first few, and how many more there are. */
export function listed(names: string[]): string {
  return (
    names.slice(0, MAX_NAMED).join(", ") + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "")
  );
}

interface Props {
  label: string;
  children: ComponentChildren;
  action: string | undefined;
  /** Without it the button is disabled. */
  onAccept: (() => void) | undefined;
}

/** A banner over the editors. */
export function Advice({ label, children, action, onAccept }: Props): JSX.Element {
  return (
    <section class="advice" aria-label={label}>
      <p>{children}</p>
      {action && (
        <button type="button" class="primary" disabled={!onAccept} onClick={onAccept}>
          {action}
        </button>
      )}
    </section>
  );
}
