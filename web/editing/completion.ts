import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { ask } from "./ask.ts";

/** An op's name has begun once it has two letters, or else Enter after any word would choose one. */
const BEGUN = /(?:[%^@#!][\w.$]*|[a-z][\w.$]+)$/;

export function completion(dialect: () => string): Extension {
  const source: CompletionSource = async (context) => {
    if (!context.view || !(context.explicit || context.matchBefore(BEGUN))) return null;
    const found = await ask(context.view, "complete", (text) => [text, dialect(), context.pos]);
    const typed = context.state.sliceDoc(found?.from, context.pos);
    // A name that is whole needs no list, and Enter must then start a line.
    if (!found || (!context.explicit && found.options.some(({ label }) => label === typed))) return null;
    const options = found.options.map(({ label, kind, detail }) =>
      kind === "op" ? { label, info: detail.replaceAll("`", "") } : { label, detail },
    );
    return { from: found.from, options };
  };
  return autocompletion({ override: [source], icons: false });
}
