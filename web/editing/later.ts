import { type Extension, StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

/** An extension that is loaded when its editor first gets the focus, as the first result does not need it. */
export function onFirstFocus(load: () => Promise<Extension>): Extension {
  const served = new WeakSet<EditorView>();
  return EditorView.domEventObservers({
    focus(_, view) {
      if (served.has(view)) return;
      served.add(view);
      void load().then((extension) => view.dispatch({ effects: StateEffect.appendConfig.of(extension) }));
    },
  });
}
