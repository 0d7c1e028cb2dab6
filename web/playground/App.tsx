import { useSignal } from "@preact/signals";
import { Copy, Download, FolderOpen, ListIndentIncrease, X } from "lucide-preact";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { format } from "../editing/layout.ts";
import { Explorer } from "../explore/Explorer.tsx";
import { views } from "../explore/pointing.ts";
import { ExactSwitch, Switch } from "../ui/Switch.tsx";
import { Workbench } from "../ui/Workbench.tsx";
import { isStored, openFile, session } from "./document.ts";
import { EDITORS } from "./editors.ts";
import { IconButton } from "./IconButton.tsx";
import { LoweringOffer } from "./Lowering.tsx";
import { Masthead } from "./Masthead.tsx";
import { dismiss, notice } from "./notice.ts";
import { Offers } from "./Offers.tsx";
import { Pipeline, SWITCHES, setFlag } from "./Pipeline.tsx";
import { copyOutput, downloadOutput } from "./share.ts";

export function App(): JSX.Element {
  const isDragging = useSignal(false);
  // In the capture phase, or the editor would insert the file into the draft.
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    isDragging.value = event.type === "dragover";
    const [file] = event.dataTransfer.files;
    if (event.type === "drop" && file) openFile(file);
  };

  return (
    <div class="app" onDragOverCapture={onDrag} onDragLeaveCapture={onDrag} onDropCapture={onDrag}>
      <Masthead />
      <main>
        <Pipeline />
        <LoweringOffer />
        <Offers />
        <Workbench
          session={session}
          offersDefinitions
          extensions={(editor) => EDITORS[editor]}
          inputTools={<InputTools />}
          outputTools={<OutputTools />}
        >
          <Explorer />
        </Workbench>
      </main>
      {isDragging.value && <div class="drop">Drop the file to open it</div>}
      <NoticeBar />
    </div>
  );
}

function InputTools(): JSX.Element {
  const chooser = useRef<HTMLInputElement>(null);
  const open = (input: HTMLInputElement): void => {
    if (input.files?.[0]) openFile(input.files[0]);
    input.value = "";
  };
  return (
    <>
      <span class="badge" role="status">
        {!isStored.value && "Not saved: storage is full or refused"}
      </span>
      <IconButton label="Format" icon={<ListIndentIncrease />} onClick={() => views.input && format(views.input)} />
      <button type="button" onClick={() => chooser.current?.click()}>
        <FolderOpen /> Open file
      </button>
      <input type="file" hidden ref={chooser} onChange={(event) => open(event.currentTarget)} />
    </>
  );
}

function OutputTools(): JSX.Element {
  const { flags } = session.state.value;
  const isEmpty = session.output.value === "";
  return (
    <>
      <div class="switches">
        {SWITCHES.map(({ flag, label }) => (
          <Switch key={flag} label={label} hint={flag} on={flags.includes(flag)} onChange={(on) => setFlag(flag, on)} />
        ))}
        <ExactSwitch session={session} />
      </div>
      <IconButton label="Copy output" icon={<Copy />} disabled={isEmpty} onClick={copyOutput} />
      <IconButton label="Download output" icon={<Download />} disabled={isEmpty} onClick={downloadOutput} />
    </>
  );
}

function NoticeBar(): JSX.Element {
  const shown = notice.value;
  const act = (): void => {
    dismiss();
    shown?.action?.run();
  };
  return (
    <div role="alert">
      {shown && (
        <div class={shown.isError ? "notice bad" : "notice"}>
          <span>{shown.text}</span>
          {shown.action && (
            <button type="button" class="action" onClick={act}>
              {shown.action.label}
            </button>
          )}
          <IconButton label="Dismiss" icon={<X />} onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
