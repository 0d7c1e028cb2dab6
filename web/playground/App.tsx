import { useSignal } from "@preact/signals";
import { X } from "lucide-preact";
import type { JSX } from "preact";
import { Columns } from "./Columns.tsx";
import { actOnce } from "./clicks.ts";
import { current, openFile, opening } from "./document.ts";
import { IconButton } from "./IconButton.tsx";
import { InputPane } from "./InputPane.tsx";
import { Masthead } from "./Masthead.tsx";
import { dismiss, notice } from "./notice.ts";
import { OfferLine } from "./OfferLine.tsx";
import { PassesPane } from "./passes/PassesPane.tsx";
import { ResultPane } from "./ResultPane.tsx";
import { ReductionBar } from "./Testing.tsx";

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
    <div
      class="app"
      onClickCapture={actOnce}
      onDragOverCapture={onDrag}
      onDragLeaveCapture={onDrag}
      onDropCapture={onDrag}
    >
      <Masthead />
      <main aria-busy={opening.value > 0}>
        <OfferLine key={current.value.writer} />
        <Columns>
          <InputPane />
          <PassesPane />
          <ResultPane />
        </Columns>
      </main>
      {isDragging.value && <div class="drop">Drop the file to open it</div>}
      <ReductionBar />
      <NoticeBar />
    </div>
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
