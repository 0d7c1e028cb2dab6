import type { ComponentChildren, JSX } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { Message } from "../ui/Message.tsx";

const MARGIN = 8;

interface Props {
  label: string;
  icon: ComponentChildren;
  class?: string;
  /** Mounted only while the menu is open. */
  children: ComponentChildren;
}

/** A button with a popover beside it. The browser closes it on Escape or a click outside. */
export function Menu({ label, icon, class: kind = "", children }: Props): JSX.Element {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const popover = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);

  const place = ({ newState }: ToggleEvent): void => {
    setOpen(newState === "open");
    const { left = 0, top = 0, bottom = 0 } = button.current?.getBoundingClientRect() ?? {};
    const opensUp = top > innerHeight / 2;
    popover.current?.classList.toggle("up", opensUp);
    popover.current?.style.setProperty("--left", `${left}px`);
    popover.current?.style.setProperty("--gap", `${(opensUp ? innerHeight - top : bottom) + MARGIN}px`);
  };

  const moveFocus = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    // A list of choices and a number have their own use for the arrows.
    if (!step || !open || (event.target as Element).matches("select, [type=number]")) return;
    event.preventDefault();
    const items = [...(popover.current?.querySelectorAll<HTMLElement>("input, .item") ?? [])];
    items.at((items.indexOf(event.target as HTMLElement) + step) % items.length)?.focus();
  };

  return (
    <>
      <button type="button" class={kind} aria-label={label} popovertarget={id} ref={button} onKeyDown={moveFocus}>
        {icon}
        <span class="label">{label}</span>
      </button>
      <div
        id={id}
        class="menu"
        role="dialog"
        aria-label={label}
        popover="auto"
        ref={popover}
        onBeforeToggle={place}
        onKeyDown={moveFocus}
      >
        {open && children}
      </div>
    </>
  );
}

interface ItemProps {
  title: string;
  detail: string;
  onClick(): void;
  isCode?: boolean;
}

export function MenuItem({ title, detail, onClick, isCode }: ItemProps): JSX.Element {
  const choose = (event: Event): void => {
    (event.currentTarget as HTMLElement).closest<HTMLElement>("[popover]")?.hidePopover();
    onClick();
  };
  return (
    <button type="button" class="item" onClick={choose}>
      {isCode ? <code>{title}</code> : <span>{title}</span>}{" "}
      <small>
        <Message text={detail} />
      </small>
    </button>
  );
}
