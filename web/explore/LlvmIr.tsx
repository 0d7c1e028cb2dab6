import { Download } from "lucide-preact";
import type { JSX } from "preact";
import { LowerButton } from "../playground/Lowering.tsx";
import { download } from "../playground/share.ts";
import { Message } from "../ui/Diagnostics.tsx";
import { Editor } from "../ui/Editor.tsx";
import { colouring, TOKENS } from "../ui/mlir.ts";
import { requestOf } from "../ui/state.ts";
import { ask, useAnswer } from "./ask.ts";
import { Empty } from "./Empty.tsx";

const LLVM = colouring("llvm", [
  [/^;.*/, "comment"],
  [/^[\w.]+:/, "labelName"],
  [/^(?:ptr|void|half|bfloat|float|double|label)\b/, "typeName"],
  [/^(?:define|declare|ret|br|switch|store|call|unreachable)\b/, "keyword"],
  ...TOKENS,
]);

export function LlvmIr(): JSX.Element {
  const answer = useAnswer(
    (_, state) => ask("play", ...requestOf({ ...state, flags: [...state.flags, "--mlir-to-llvmir"] })),
    [],
  );
  const { success, output = "", diagnostics = [] } = answer.value ?? {};
  const error = diagnostics.find(({ severity }) => severity === "error");
  if (!success) {
    return (
      <Empty answer={answer}>
        <Message text={`${error?.message}${error?.help ? `; ${error.help}` : ""}.`} /> <LowerButton />
      </Empty>
    );
  }
  return (
    <div class="llvm">
      <div class="account">
        <p>
          The output as LLVM IR
          <button type="button" onClick={() => download("output.ll", output)}>
            <Download /> Download
          </button>
        </p>
      </div>
      <Editor label="LLVM IR" text={output.trimEnd()} language={LLVM} />
    </div>
  );
}
