// Colouring for MLIR. It goes by the shape of tokens alone, so it works for any dialect.

import { LanguageSupport, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { classHighlighter } from "@lezer/highlight";

/** The first that matches wins. */
type Tokens = [RegExp, string | null][];

export const TOKENS: Tokens = [
  [/^\/\/.*/, "comment"],
  [/^"[\w$]+\.[\w$.]+"(?=\()/, "keyword"],
  [/^"(?:[^"\\]|\\.)*"?/, "string"],
  [/^%[\w$.-]*(?:#\d+)?/, "variableName"],
  [/^\^[\w$.-]*/, "labelName"],
  [/^@(?:"(?:[^"\\]|\\.)*"|[\w$.]*)/, "className"],
  [/^#[\w$.]+/, "meta"],
  [/^![\w$.]+/, "typeName"],
  [/^(?:(?:\d+|[?*]|\[\d+\])x)+(?![\dA-F]+\b)/, "number"],
  [/^-?(?:0x[\da-fA-F]+|\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)/, "number"],
  [/^(?:true|false|unit)\b(?!\.)/, "number"],
  [/^(?:[su]?i\d+|[bt]?f\d+(?:E\w+)?|index|none|tensor|memref|vector|complex|tuple)\b(?!\.)/, "typeName"],
  [/^(?:dense|dense_resource|sparse|array|affine_map|affine_set|strided|distinct|loc)\b(?=[<([])/, "meta"],
  [/^[a-zA-Z_][\w$]*\.[\w$.]+|^(?:module|return|call|else|to|step|iter_args|private|attributes)\b/, "keyword"],
  [/^[a-zA-Z_][\w$]*/, null],
  [/^(?:->|.)/s, "punctuation"],
];

export function colouring(name: string, tokens: Tokens): LanguageSupport {
  const language = StreamLanguage.define({
    name,
    token: (stream) => (stream.eatSpace() ? null : (tokens.find(([shape]) => stream.match(shape))?.[1] ?? null)),
    languageData: { commentTokens: { line: "//" } },
  });
  return new LanguageSupport(language, syntaxHighlighting(classHighlighter));
}

export const mlir = colouring("mlir", TOKENS);
