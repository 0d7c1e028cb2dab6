// The texts beside the program: a dialect, and patterns.

import { mlir } from "./mlir.ts";
import { pdll } from "./pdll.ts";

export const DEFINITIONS = [
  { input: "dialect", label: "Dialect", format: "IRDL", language: mlir },
  { input: "patterns", label: "Patterns", format: "PDLL or pdl", language: pdll },
] as const;
