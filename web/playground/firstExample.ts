// What a first visit shows. The other examples are loaded when they are asked for.

import source from "../../static/examples/fold.mlir?raw";
import { BLANK, cleanText, type State, stepsOf } from "../ui/state.ts";

export interface Example {
  /** Entries of the browser's history know an example by this. */
  title: string;
  state: State;
}

export const FIRST_EXAMPLE: Example = {
  title: "Fold and merge",
  state: { ...BLANK, source: cleanText(source), steps: stepsOf(["canonicalize", "cse"]) },
};
