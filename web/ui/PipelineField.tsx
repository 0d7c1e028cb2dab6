import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { engine } from "../engine/browser.ts";
import { readPipeline } from "./pipeline.ts";
import { messageOf, type Session } from "./session.ts";
import { passesOf } from "./state.ts";

interface Props {
  session: Session;
  readonly?: boolean;
}

const LAST_WORD = /(?<=^|[,(]\s*|(?:^|\s)--?)\w[\w-]*$/;
const MAX_COMPLETIONS = 5;

/** The passes that a word could become, unless it is one. */
async function passesLike(word: string): Promise<string[]> {
  const names = word.length < 2 ? [] : (await engine.call("passes", [])).map(({ name }) => name);
  if (names.includes(word)) return [];
  const like = [...names.filter((name) => name.startsWith(word)), ...names.filter((name) => name.indexOf(word) > 0)];
  return like.slice(0, MAX_COMPLETIONS);
}

/** The pipeline as text. It also takes a whole `mlir-opt` command line. */
export function PipelineField({ session, readonly = false }: Props): JSX.Element {
  /** What the user has typed stands until they leave the field, and the engine has read it. */
  const typed = useSignal<string | undefined>(undefined);
  const reading = useSignal(Promise.resolve());
  const remark = useSignal("");
  const completions = useSignal<string[]>([]);
  const field = useRef<HTMLTextAreaElement>(null);

  const read = async (text: string): Promise<void> => {
    typed.value = text;
    try {
      const { change, ignored } = await readPipeline(text, session.state.peek());
      remark.value = ignored.length > 0 ? `Left out, because irlab lacks it: ${ignored.join(" ")}` : "";
      session.update(change);
      completions.value = await passesLike(LAST_WORD.exec(text)?.[0] ?? "");
    } catch (error) {
      remark.value = messageOf(error);
    }
  };
  const settle = async (): Promise<void> => {
    const text = typed.value;
    await reading.value;
    if (typed.value === text) typed.value = undefined;
  };

  const choose = (name: string): void => {
    const text = field.current?.value.replace(LAST_WORD, "") ?? "";
    field.current?.focus();
    reading.value = read(text + name);
  };

  return (
    <div class="pipeline-field">
      <textarea
        ref={field}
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
      {completions.value.length > 0 && (
        <div class="completions">
          {completions.value.map((name) => (
            <button key={name} type="button" aria-label={`Complete to ${name}`} onClick={() => choose(name)}>
              <code>{name}</code>
            </button>
          ))}
        </div>
      )}
      {remark.value && <p role="status">{remark.value}</p>}
    </div>
  );
}
