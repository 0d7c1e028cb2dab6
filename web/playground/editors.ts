// What each editor of the playground can do.

import { defaultKeymap } from "@codemirror/commands";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { highlightActiveLine, highlightActiveLineGutter, keymap } from "@codemirror/view";
import { assistance, completionOnDemand } from "../editing/assist.ts";
import { folding, formatKey } from "../editing/layout.ts";
import type { Input } from "../engine/protocol.ts";
import { pointing } from "../explore/pointing.ts";
import { session } from "./document.ts";

const dialect = (): string => session.state.peek().dialect;

const PLAIN = [
  keymap.of([...defaultKeymap, ...searchKeymap]),
  [highlightActiveLine(), highlightActiveLineGutter(), highlightSelectionMatches()],
];
const READING = [assistance(dialect), folding, PLAIN];
const WRITING = [READING, completionOnDemand(dialect), formatKey];

export const EDITORS: Record<Input | "output" | "log", Extension> = {
  program: [WRITING, pointing("input")],
  dialect: WRITING,
  patterns: PLAIN,
  output: [READING, pointing("output")],
  log: PLAIN,
};
