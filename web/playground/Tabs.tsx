import type { ComponentChildren, JSX } from "preact";

interface Props<Name> {
  label: string;
  names: readonly Name[];
  open: Name;
  onOpen(name: Name): void;
  /** What a tab shows, if not just its name. */
  content?(name: Name): ComponentChildren;
}

export function Tabs<Name extends string>({ label, names, open, onOpen, content }: Props<Name>): JSX.Element {
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const index = (names.indexOf(open) + step + names.length) % names.length;
    onOpen(names[index] ?? open);
    (event.currentTarget as HTMLElement).querySelectorAll("button")[index]?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {names.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          aria-selected={name === open}
          tabIndex={name === open ? 0 : -1}
          onClick={() => onOpen(name)}
        >
          {content?.(name) ?? name}
        </button>
      ))}
    </div>
  );
}

interface PanelProps {
  label: string;
  isOpen: boolean;
  children: ComponentChildren;
}

/** One that is closed keeps its size, so that an editor in it keeps its place. */
export function Panel({ label, isOpen, children }: PanelProps): JSX.Element {
  return (
    <div class={isOpen ? "panel" : "panel closed"} role="tabpanel" aria-label={`${label} tab`} inert={!isOpen}>
      {children}
    </div>
  );
}
