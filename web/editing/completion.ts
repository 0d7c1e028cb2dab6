import { acceptCompletion, autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { ask } from "./ask.ts";

/** An op's name has begun once it has two letters, or else Enter after any word would choose one. */
const BEGUN = /(?:[%^@#!][\w.$]*|[a-z][\w.$]+)$/;

export function completion(): Extension {
  const source: CompletionSource = async (context) => {
    if (!context.view || !(context.explicit || context.matchBefore(BEGUN))) return null;
    const found = await ask(context.view, "complete", (text) => [text, context.pos]);
    const typed = context.state.sliceDoc(found?.from, context.pos);
    // A name that is whole needs no list, and Enter must then start a line.
    if (!found || (!context.explicit && found.options.some(({ label }) => label === typed))) return null;
    const options = found.options.map(({ label, kind, detail }) =>
      kind === "op" ? { label, info: detail.replaceAll("`", "") } : { label, detail },
    );
    return { from: found.from, options };
  };
  // While no list is open, Tab still moves the focus.
  const tab = keymap.of([{ key: "Tab", run: acceptCompletion }]);
  return [autocompletion({ override: [source], icons: false, interactionDelay: 0 }), tab];
}
