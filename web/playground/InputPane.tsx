// What the user writes: the program, a dialect and patterns, with the diagnostics below.

import { useComputed } from "@preact/signals";
import { FolderOpen, ListIndentIncrease, Scissors } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { format } from "../editing/format.ts";
import { logRows } from "../explore/log.ts";
import { Diagnostics } from "../ui/Diagnostics.tsx";
import { DEFINITIONS } from "../ui/definitions.ts";
import { Editor } from "../ui/Editor.tsx";
import { mlir } from "../ui/mlir.ts";
import { type Problems, type TextName, useProblems } from "../ui/problems.ts";
import { counted } from "../ui/words.ts";
import { current, openFile, session } from "./document.ts";
import { EDITORS } from "./editors.ts";
import { editor, showEditor } from "./openTabs.ts";
import { Panel, Tabs } from "./Tabs.tsx";
import { TestMenu } from "./Testing.tsx";

const TEXTS = [{ input: "program", label: "Program", language: mlir } as const, ...DEFINITIONS];

type Text = (typeof TEXTS)[number];

const fieldOf = (input: Text["input"]) => (input === "program" ? "source" : input);

/** It reads neither the texts nor the result, so a keystroke does not draw it again. */
export function InputPane(): JSX.Element {
  const problems = useProblems(session, { show: showEditor });
  const open = editor.value;
  const formatOpen = (): void => {
    const view = problems.viewOf(open);
    if (!view) return;
    format(view);
    view.focus();
  };
  const labelOf = (input: TextName): ComponentChildren => {
    const text = TEXTS.find((text) => text.input === input);
    return text && <TabLabel {...{ text, problems }} />;
  };

  return (
    <>
      <div class="column-bar">
        <Tabs
          label="Texts"
          names={TEXTS.map(({ input }) => input)}
          {...{ open }}
          onOpen={showEditor}
          content={labelOf}
        />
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
        {TEXTS.map((text) => (
          <Panel key={text.input} label={text.label} isOpen={text.input === open}>
            <TextEditor {...{ text, problems }} />
          </Panel>
        ))}
      </div>
      <Diagnostics {...{ session, problems }}>
        <Parts />
      </Diagnostics>
    </>
  );
}

interface TextProps {
  text: Text;
  problems: Problems;
}

function TabLabel({ text: { input, label }, problems }: TextProps): JSX.Element {
  const hasErrors = useComputed(() =>
    problems.list.value.some((it) => it.input === input && it.severity === "error"),
  ).value;
  const isUsed = useComputed(() => input !== "program" && session.state.value[input].trim() !== "").value;
  return (
    <>
      {label}
      {hasErrors && <span class="dot error" role="img" aria-label="with errors" />}
      {!hasErrors && isUsed && <span class="dot" role="img" aria-label="in use" />}
    </>
  );
}

function TextEditor({ text: { input, label, language }, problems }: TextProps): JSX.Element {
  const document = current.value;
  const text = useComputed(() => session.state.value[fieldOf(input)]).value;
  const change = (text: string): void => {
    if (document === current.peek()) session.update({ [fieldOf(input)]: text });
  };
  return (
    <Editor
      key={document.writer}
      label={input === "program" ? "Input IR" : label}
      text={text}
      memories={document.editors}
      language={language}
      extensions={EDITORS[input]}
      onChange={change}
      onView={(view) => problems.setView(input, view)}
    />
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
