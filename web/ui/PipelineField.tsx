import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { readPipeline } from "./pipeline.ts";
import { messageOf, type Session } from "./session.ts";
import { passesOf } from "./state.ts";

interface Props {
  session: Session;
  readonly?: boolean;
}

/** The pipeline as text. It also takes a whole `mlir-opt` command line. */
export function PipelineField({ session, readonly = false }: Props): JSX.Element {
  /** What the user has typed stands until they leave the field, and the engine has read it. */
  const typed = useSignal<string | undefined>(undefined);
  const reading = useSignal(Promise.resolve());
  const remark = useSignal("");

  const read = async (text: string): Promise<void> => {
    typed.value = text;
    try {
      const { change, ignored } = await readPipeline(text);
      remark.value = ignored.length > 0 ? `Left out, because irlab lacks it: ${ignored.join(" ")}` : "";
      session.update(change);
    } catch (error) {
      remark.value = messageOf(error);
    }
  };
  const settle = async (): Promise<void> => {
    const text = typed.value;
    await reading.value;
    if (typed.value === text) typed.value = undefined;
  };

  return (
    <div class="pipeline-field">
      <textarea
        aria-label="Pipeline"
        placeholder="Type passes, or paste an mlir-opt command"
        rows={1}
        spellcheck={false}
        autocapitalize="off"
        readOnly={readonly}
        value={typed.value ?? passesOf(session.state.value).join(",")}
        onInput={(event) => {
          reading.value = read(event.currentTarget.value);
        }}
        onBlur={settle}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey) return;
          event.preventDefault();
          void settle();
        }}
      />
      {remark.value && <p role="status">{remark.value}</p>}
    </div>
  );
}
