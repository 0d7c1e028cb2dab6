// What each editor of the playground can do.

import type { Extension } from "@codemirror/state";
import { highlightActiveLine, highlightActiveLineGutter, placeholder } from "@codemirror/view";
import { reading } from "../editing/ask.ts";
import { assistance } from "../editing/assist.ts";
import { folding } from "../editing/folding.ts";
import { formatKey } from "../editing/format.ts";
import { onFirstFocus } from "../editing/later.ts";
import type { Input } from "../engine/protocol.ts";
import { pointing } from "../explore/pointing.ts";
import { flagsOf } from "../ui/state.ts";
import { session } from "./document.ts";

const context = reading.of(() => [flagsOf(session.state.peek()), session.state.peek().dialect]);

const keys = onFirstFocus(async () => (await import("../editing/keys.ts")).keys);
const completion = onFirstFocus(async () => (await import("../editing/completion.ts")).completion());

const PLAIN = [keys, highlightActiveLine(), highlightActiveLineGutter()];
const READING = [context, assistance(), folding, PLAIN];
const WRITING = [READING, completion, formatKey];

export const EDITORS: Record<Exclude<Input, "compared"> | "output" | "log", Extension> = {
  program: [WRITING, pointing("input"), placeholder("Paste MLIR, a test or a log of passes, or drop a file.")],
  dialect: [
    WRITING,
    placeholder("Define your own ops here, in IRDL. “A dialect of your own”, under Examples, shows how."),
  ],
  patterns: [
    PLAIN,
    placeholder(
      "Write your own rewrites here, in PDLL or as pdl ops. “A dialect of your own”, under Examples, shows how.",
    ),
  ],
  output: [READING, pointing("output")],
  log: PLAIN,
};
