import type { JSX } from "preact";

/** The engine quotes code between backticks. */
export function Message({ text }: { text: string }): JSX.Element {
  const parts = text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
  return <span class="message">{parts}</span>;
}
