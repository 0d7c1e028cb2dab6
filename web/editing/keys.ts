// The editing keys beyond the basic ones, and search.

import { defaultKeymap } from "@codemirror/commands";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";

export const keys: Extension = [keymap.of([...defaultKeymap, ...searchKeymap]), highlightSelectionMatches()];
