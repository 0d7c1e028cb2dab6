// Colouring for MLIR. It goes by the shape of tokens alone, so it works for any dialect.

import { EditorState, type Extension, Prec } from "@codemirror/state";
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

/** Shapes and their kinds. The first that matches wins. No shape has a capturing group, or goes past its line. */
type Tokens = [RegExp, string | null][];

export const TOKENS: Tokens = [
  [/\/\/.*/, "comment"],
  [/"[\w$]+\.[\w$.]+"(?=\()/, "keyword"],
  [/"(?:[^"\\]|\\.)*"?/, "string"],
  [/%[\w$.-]*(?:#\d+)?/, "variableName"],
  [/\^[\w$.-]*/, "labelName"],
  [/@(?:"(?:[^"\\]|\\.)*"|[\w$.]*)/, "className"],
  [/#[\w$.]+/, "meta"],
  [/![\w$.]+/, "typeName"],
  [/(?:(?:\d+|[?*]|\[\d+\])x)+(?![\dA-F]+\b)/, "number"],
  [/-?(?:0x[\da-fA-F]+|\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)/, "number"],
  [/(?:true|false|unit)\b(?!\.)/, "number"],
  [/(?:[su]?i\d+|[bt]?f\d+(?:E\w+)?|index|none|tensor|memref|vector|complex|tuple)\b(?!\.)/, "typeName"],
  [/(?:dense|dense_resource|sparse|array|affine_map|affine_set|strided|distinct|loc)\b(?=[<([])/, "meta"],
  [/[a-zA-Z_][\w$]*\.[\w$.]+|(?:module|return|call|else|to|step|iter_args|private|attributes)\b/, "keyword"],
  [/[a-zA-Z_][\w$]*/, null],
  [/->|\S/, "punctuation"],
];

/** No token depends on another line, so an edit colours only its own lines again. */
export function colouring(tokens: Tokens): Extension {
  const marks = tokens.map(([, kind]) => (kind ? Decoration.mark({ class: `tok-${kind}` }) : null));
  const decorator = new MatchDecorator({
    regexp: new RegExp(tokens.map(([shape]) => `(${shape.source})`).join("|"), "g"),
    decoration: ([, ...groups]) => marks[groups.findIndex((group) => group !== undefined)] ?? null,
  });
  const plugin = ViewPlugin.define(
    (view) => ({
      colours: decorator.createDeco(view),
      update(update: ViewUpdate) {
        const updated = decorator.updateDeco(update, this.colours);
        // It does not move them for an edit that is out of sight.
        this.colours = updated === this.colours ? updated.map(update.changes) : updated;
      },
    }),
    { decorations: ({ colours }) => colours },
  );
  // Other marks go around a token, and so are not cut up by it.
  return [Prec.high(plugin), EditorState.languageData.of(() => [{ commentTokens: { line: "//" } }])];
}

export const mlir = colouring(TOKENS);
