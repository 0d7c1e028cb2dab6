// Questions about an editor's text. They have a worker of their own, so that no run holds them up.

import type { EditorView } from "@codemirror/view";
import { engine } from "../engine/browser.ts";
import type { Calls } from "../engine/protocol.ts";
import { LIMIT_SECONDS } from "../ui/session.ts";

const assistant = engine.twin();

/** There is no answer if the text has changed meanwhile, or if the engine fails. */
export async function ask<Name extends keyof Calls>(
  view: EditorView,
  name: Name,
  parameters: (text: string) => Parameters<Calls[Name]>,
): Promise<ReturnType<Calls[Name]> | undefined> {
  const { doc } = view.state;
  const answer = await assistant
    .call(name, parameters(doc.toString()), { seconds: LIMIT_SECONDS })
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
