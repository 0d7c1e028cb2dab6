// The result as LLVM IR. Each part of a split input is a module of its own, and so a file of its own.

import { useSignal } from "@preact/signals";
import { Download } from "lucide-preact";
import type { JSX } from "preact";
import type { Diagnostic, Report } from "../engine/protocol.ts";
import { LowerButton } from "../playground/passes/Lowering.tsx";
import { download } from "../playground/share.ts";
import { Editor } from "../ui/Editor.tsx";
import { Message } from "../ui/Message.tsx";
import { colouring, TOKENS } from "../ui/mlir.ts";
import { requestOf } from "../ui/state.ts";
import { ask, useAnswer } from "./historian.ts";
import { Account, Empty } from "./parts.tsx";
import { shown } from "./shown.ts";

const LLVM = colouring("llvm", [
  [/^;.*/, "comment"],
  [/^[\w.]+:/, "labelName"],
  [/^(?:ptr|void|half|bfloat|float|double|label)\b/, "typeName"],
  [/^(?:define|declare|ret|br|switch|store|call|unreachable)\b/, "keyword"],
  ...TOKENS,
]);

/** The output of one part, and the diagnostics that are not about another. */
function partOf({ output = "", diagnostics, chunks }: Report, index: number): [string, Diagnostic[]] {
  const chunk = chunks[index];
  if (!chunk) return [output, diagnostics];
  const end = chunks[index + 1]?.line ?? Infinity;
  const lines = output.split("\n").slice(chunk.outputLine - 1, chunk.outputLine - 1 + chunk.outputLines);
  const isOwn = ({ input, line }: Diagnostic): boolean =>
    input !== "program" || !line || (line >= chunk.line && line < end);
  return [lines.map((line) => `${line}\n`).join(""), diagnostics.filter(isOwn)];
}

const withHelp = ({ message, help }: Diagnostic): string => `${message}${help ? `; ${help}` : ""}.`;

export function LlvmIr(): JSX.Element {
  const { state, point } = shown.value;
  const wanted = useSignal(0);
  const answer = useAnswer(async () => {
    if (!state) return undefined;
    // What a test expects would hide its errors.
    const flags = state.flags.filter((flag) => !flag.startsWith("--verify-diagnostics"));
    const play = (...more: string[]) => ask("play", requestOf({ ...state, flags: [...flags, ...more] }));
    return { plain: await play(), exported: await play("--mlir-to-llvmir") };
  }, [state]);
  if (!answer.value) return <Empty answer={answer}>There is no result to export.</Empty>;

  const { plain, exported } = answer.value;
  const { chunks } = exported;
  const index = wanted.value < chunks.length ? wanted.value : 0;
  const [text, diagnostics] = partOf(exported, index);
  const earlier = new Set(plain.diagnostics.map(({ rendered }) => rendered));
  const error = diagnostics.find(({ severity }) => severity === "error");
  const remarks = diagnostics.filter(({ rendered }) => !earlier.has(rendered));
  const save = (): void => download(chunks.length > 1 ? `output-${index + 1}.ll` : "output.ll", text);
  return (
    <>
      <div class="view-bar">
        {chunks.length > 1 ? (
          <select
            aria-label="Part"
            value={index}
            onChange={(event) => (wanted.value = Number(event.currentTarget.value))}
          >
            {chunks.map(({ line }, at) => (
              <option key={at} value={at}>
                Part {at + 1} of {chunks.length}, from line {line}
              </option>
            ))}
          </select>
        ) : (
          <span class="title">The output as LLVM IR</span>
        )}
        <button type="button" disabled={error !== undefined} onClick={save}>
          <Download /> Download
        </button>
      </div>
      {error && earlier.has(error.rendered) && (
        <Empty answer={answer}>
          <Message text={`There is nothing to export until this error is mended: ${withHelp(error)}`} />
        </Empty>
      )}
      {error && !earlier.has(error.rendered) && (
        <Empty answer={answer}>
          <Message text={withHelp(error)} /> {!point && <LowerButton />}
        </Empty>
      )}
      {!error && <Editor label="LLVM IR" text={text.trimEnd()} language={LLVM} />}
      {!error && remarks.length > 0 && (
        <div class="story">
          <Account>
            {remarks.map((remark) => (
              <p key={remark.rendered} class="warning">
                <Message text={withHelp(remark)} />
              </p>
            ))}
          </Account>
        </div>
      )}
    </>
  );
}
