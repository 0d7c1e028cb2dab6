// What the engine knows of the names in an editor: hover, uses, definitions and completion.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  Decoration,
  type DecorationSet,
  EditorView,
  hoverTooltip,
  keymap,
} from "@codemirror/view";
import type { Meaning } from "../engine/protocol.ts";
import { shownCall } from "../ui/call.ts";
import { ask, debounced } from "./ask.ts";

const USES_DELAY_MS = 120;

const lookUp = (view: EditorView, at: number): Promise<Meaning | undefined> =>
  ask(view, "lookUp", (text) => [text, at]);

function card({ code, summary, syntax }: Meaning): HTMLElement {
  const element = (tag: string, textContent: string): HTMLElement =>
    Object.assign(document.createElement(tag), { textContent });
  const [dom, words] = [element("div", ""), element("p", "")];
  dom.className = "meaning";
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

const setUses = StateEffect.define<DecorationSet>();
const USE = Decoration.mark({ class: "use" });

const uses = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setUses))?.value ?? (docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
});

export function assistance(): Extension {
  const hover = hoverTooltip(
    async (view, at) => {
      const meaning = await lookUp(view, at);
      return meaning
        ? {
            pos: meaning.place[0],
            end: meaning.place[1],
            above: true,
            create: () => ({ dom: withHeld(card(meaning), view, at) }),
          }
        : null;
    },
    { hideOnChange: true },
  );
  const markUses = debounced(USES_DELAY_MS, async (view) => {
    const mentions = (await lookUp(view, view.state.selection.main.head))?.mentions ?? [];
    view.dispatch({ effects: setUses.of(Decoration.set(mentions.map(([from, to]) => USE.range(from, to)))) });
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
