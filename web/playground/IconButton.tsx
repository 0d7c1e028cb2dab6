import type { JSX } from "preact";

interface Props {
  label: string;
  icon: JSX.Element;
  disabled?: boolean;
  onClick(event: Event): void;
}

export function IconButton({ label, icon, disabled = false, onClick }: Props): JSX.Element {
  return (
    <button type="button" aria-label={label} title={label} disabled={disabled} onClick={onClick}>
      {icon}
    </button>
  );
}
