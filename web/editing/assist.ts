// What the engine knows of the names in an editor: hover, uses and definitions.

import type { Extension } from "@codemirror/state";
import { activateHover, closeHoverTooltips, Decoration, EditorView, hoverTooltip, keymap } from "@codemirror/view";
import type { Meaning } from "../engine/protocol.ts";
import { shownCall } from "../ui/call.ts";
import { markLayer } from "../ui/marks.ts";
import { ask, debounced } from "./ask.ts";

const USES_DELAY_MS = 120;

const lookUp = (view: EditorView, at: number): Promise<Meaning | undefined> =>
  ask(view, "lookUp", (text) => [text, at]);

function card({ code, summary, syntax }: Meaning): HTMLElement {
  const element = (tag: string, textContent: string): HTMLElement =>
    Object.assign(document.createElement(tag), { textContent });
  const dom = element("div", "");
  dom.className = "meaning";
  const words = element("p", "");
  words.append(...summary.split("`").map((part, index) => (index % 2 ? element("code", part) : part)));
  dom.append(element("code", code), summary ? words : "", syntax ? element("pre", syntax) : "");
  return dom;
}

/** While a function is being run, the card of a value goes on to say what that last held. */
function withHeld(dom: HTMLElement, view: EditorView, at: number): HTMLElement {
  const call = shownCall.peek();
  if (!call) return dom;
  void ask(view, "held", (text) => [text, at, call.name, call.arguments]).then((held) => {
    if (held) dom.append(Object.assign(document.createElement("pre"), { textContent: `Last held: ${held}` }));
  });
  return dom;
}

const USE = Decoration.mark({ class: "use" });
const uses = markLayer("clear");

export function assistance(): Extension {
  const hover = hoverTooltip(
    async (view, at) => {
      const meaning = await lookUp(view, at);
      if (!meaning) return null;
      const [pos, end] = meaning.place;
      return { pos, end, above: true, create: () => ({ dom: withHeld(card(meaning), view, at) }) };
    },
    { hideOnChange: true },
  );
  const markUses = debounced(USES_DELAY_MS, async (view) => {
    const mentions = (await lookUp(view, view.state.selection.main.head))?.mentions ?? [];
    const marks = mentions.map(([from, to]) => USE.range(from, to));
    uses.set(view, marks);
  });
  const goToDefinition = (view: EditorView, at = view.state.selection.main.head): true => {
    void lookUp(view, at).then((meaning) => {
      const [anchor, head] = meaning?.definition ?? [];
      if (anchor !== undefined) view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
    });
    return true;
  };
  const explain = (view: EditorView): true => {
    activateHover(view, view.state.selection.main.head, 1);
    return true;
  };
  const closeCard = (view: EditorView): false => {
    view.dispatch({ effects: closeHoverTooltips });
    return false;
  };

  return [
    [hover, uses],
    EditorView.updateListener.of(({ view, selectionSet, docChanged }) => selectionSet && !docChanged && markUses(view)),
    keymap.of([
      { key: "F12", run: goToDefinition },
      { key: "F1", run: explain },
      { key: "Escape", run: closeCard },
    ]),
    EditorView.domEventHandlers({
      click(event, view) {
        const at = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
        return at !== null && goToDefinition(view, at);
      },
    }),
  ];
}
