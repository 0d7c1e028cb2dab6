// What the user writes: the program, a dialect and patterns, with the diagnostics below.

import type { EditorView } from "@codemirror/view";
import { FolderOpen, ListIndentIncrease, Scissors } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { format } from "../editing/format.ts";
import type { Input } from "../engine/protocol.ts";
import { logRows } from "../explore/log.ts";
import { Diagnostics } from "../ui/Diagnostics.tsx";
import { DEFINITIONS } from "../ui/definitions.ts";
import { Editor } from "../ui/Editor.tsx";
import { mlir } from "../ui/mlir.ts";
import { useProblems } from "../ui/problems.ts";
import { textsOf } from "../ui/session.ts";
import { counted } from "../ui/words.ts";
import { current, openFile, session } from "./document.ts";
import { EDITORS } from "./editors.ts";
import { editor, showEditor } from "./openTabs.ts";
import { Panel, Tabs } from "./Tabs.tsx";
import { TestMenu } from "./Testing.tsx";

const TEXTS = [{ input: "program", label: "Program", language: mlir } as const, ...DEFINITIONS];

export function InputPane(): JSX.Element {
  const problems = useProblems(session, showEditor);
  const views = useRef<{ [input in Input]?: EditorView }>({}).current;
  const document = current.value;
  const texts = textsOf(session.state.value);
  const open = editor.value;

  const tab = (input: Input): ComponentChildren => {
    const own = session.result.value?.diagnostics.filter((diagnostic) => diagnostic.input === input) ?? [];
    const hasErrors = own.some(({ severity }) => severity === "error");
    const hasText = input !== "program" && texts[input].trim() !== "";
    return (
      <>
        {TEXTS.find((text) => text.input === input)?.label}
        {(hasErrors || hasText) && (
          <span class={hasErrors ? "dot error" : "dot"} role="img" aria-label={hasErrors ? "with errors" : "in use"} />
        )}
      </>
    );
  };
  const formatOpen = (): void => {
    const view = views[open];
    if (!view) return;
    format(view);
    view.focus();
  };

  return (
    <>
      <div class="column-bar">
        <Tabs label="Texts" names={TEXTS.map(({ input }) => input)} {...{ open }} onOpen={showEditor} content={tab} />
        <button
          type="button"
          aria-label="Format"
          title="Format (Shift-Alt-F)"
          disabled={open === "patterns"}
          onClick={formatOpen}
        >
          <ListIndentIncrease />
          <span class="label">Format</span>
        </button>
        <TestMenu />
        <OpenButton />
      </div>
      <div class="panels input">
        {TEXTS.map(({ input, label, language }) => (
          <Panel key={input} label={label} isOpen={input === open}>
            <Editor
              key={document.writer}
              label={input === "program" ? "Input IR" : label}
              text={texts[input]}
              memories={document.editors}
              language={language}
              extensions={EDITORS[input]}
              onChange={(text) =>
                document === current.peek() && session.update({ [input === "program" ? "source" : input]: text })
              }
              onView={(view) => {
                views[input] = view;
                problems.setView(input, view);
              }}
            />
          </Panel>
        ))}
      </div>
      <Diagnostics session={session} onReveal={problems.reveal} onFix={problems.mend}>
        <Parts />
      </Diagnostics>
    </>
  );
}

/** Says that the input was split, also once the offer to keep it whole is dismissed. */
function Parts(): JSX.Element | null {
  const chunks = session.result.value?.chunks ?? [];
  if (chunks.length === 0) return null;
  const noun = logRows.value.length > 0 ? "dump" : "part";
  const lines = chunks.slice(0, 20).map(({ line }) => line);
  return (
    <span
      class="parts"
      title={`Each is run by itself. They start on lines ${lines.join(", ")}${chunks.length > 20 ? ", …" : "."}`}
    >
      <Scissors /> {counted(chunks.length, noun)}
    </span>
  );
}

function OpenButton(): JSX.Element {
  const chooser = useRef<HTMLInputElement>(null);
  const open = (input: HTMLInputElement): void => {
    if (input.files?.[0]) openFile(input.files[0]);
    input.value = "";
  };
  return (
    <>
      <button type="button" aria-label="Open file" title="Open file" onClick={() => chooser.current?.click()}>
        <FolderOpen />
        <span class="label">Open file</span>
      </button>
      <input type="file" hidden ref={chooser} onChange={(event) => open(event.currentTarget)} />
    </>
  );
}
