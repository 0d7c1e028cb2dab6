// Colouring for PDLL. Patterns may be `pdl` ops too, so what is not PDLL is coloured as MLIR.

import { colouring, TOKENS } from "./mlir.ts";

export const pdll = colouring("pdll", [
  [/^(?:Pattern|Constraint|Rewrite|let|op|attr|type|replace|rewrite|erase|with|not|benefit|recursion)\b/, "keyword"],
  [/^#include\b/, "meta"],
  [/^(?:Attr|Op|Type|TypeRange|Value|ValueRange)\b/, "typeName"],
  [/^[A-Z]\w*/, "className"],
  [/^[a-z_]\w*(?=\.\d|\s*[:,;)=])/, "variableName"],
  ...TOKENS,
]);
