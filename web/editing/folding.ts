// Folding of regions and long constants. The engine says where they are.

import { codeFolding, foldGutter, foldKeymap, foldService } from "@codemirror/language";
import { type Extension, RangeSet, RangeValue, StateEffect, StateField } from "@codemirror/state";
import { EditorView, keymap, ViewPlugin } from "@codemirror/view";
import { ask, debounced } from "./ask.ts";

const FOLDS_DELAY_MS = 400;

class Foldable extends RangeValue {}

const setFoldable = StateEffect.define<RangeSet<Foldable>>();

const foldable = StateField.define<RangeSet<Foldable>>({
  create: () => RangeSet.empty,
  update: (ranges, { effects, changes }) =>
    effects.find((effect) => effect.is(setFoldable))?.value ?? ranges.map(changes),
});

const findFolds = debounced(FOLDS_DELAY_MS, async (view) => {
  const ends = await ask(view, "folds", ([text]) => [text]);
  if (!ends) return;
  const value = new Foldable();
  const ranges = Array.from({ length: ends.length / 2 }, (_, at) => value.range(ends[2 * at] ?? 0, ends[2 * at + 1]));
  view.dispatch({ effects: setFoldable.of(RangeSet.of(ranges, true)) });
});

export const folding: Extension = [
  [foldable, codeFolding({ placeholderText: "⋯" }), keymap.of(foldKeymap)],
  foldGutter({ foldingChanged: ({ state, startState }) => state.field(foldable) !== startState.field(foldable) }),
  foldService.of((state, start, end) => {
    let longest = null as { from: number; to: number } | null;
    state.field(foldable).between(start, end, (from, to) => {
      if (from >= start && to > (longest?.to ?? from)) longest = { from, to };
    });
    return longest;
  }),
  ViewPlugin.define((view) => {
    findFolds(view);
    return {};
  }),
  EditorView.updateListener.of(({ view, docChanged }) => docChanged && findFolds(view)),
];
