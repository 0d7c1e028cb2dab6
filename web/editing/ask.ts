// Questions about an editor's text. They have a worker of their own, so that no run holds them up.

import { Facet } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { engine } from "../engine/browser.ts";
import type { Calls, Text } from "../engine/protocol.ts";
import { LIMIT_SECONDS } from "../ui/session.ts";

const assistant = engine.twin();

/** Gives the flags and the user's IRDL with which an editor's text is read. */
export const reading = Facet.define<() => [flags: string[], dialect: string]>();

/** There is no answer if the text has changed meanwhile, or if the engine fails. */
export async function ask<Name extends keyof Calls>(
  view: EditorView,
  name: Name,
  parameters: (text: Text) => Parameters<Calls[Name]>,
): Promise<ReturnType<Calls[Name]> | undefined> {
  const { doc } = view.state;
  const [flags, dialect] = view.state.facet(reading)[0]?.() ?? [[], ""];
  const answer = await assistant
    .call(name, parameters([doc.toString(), flags, dialect]), { seconds: LIMIT_SECONDS })
    .catch(() => undefined);
  return view.state.doc === doc ? answer : undefined;
}

/** Acts on an editor once it has not been called for that editor for a while. */
export function debounced(milliseconds: number, action: (view: EditorView) => void): (view: EditorView) => void {
  const timers = new WeakMap<EditorView, ReturnType<typeof setTimeout>>();
  return (view) => {
    clearTimeout(timers.get(view));
    timers.set(view, setTimeout(action, milliseconds, view));
  };
}
