import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { engine } from "../engine/browser.ts";
import { readPipeline } from "./pipeline.ts";
import { messageOf, type Session } from "./session.ts";
import { passesOf, type State } from "./state.ts";

interface Props {
  session: Session;
  readonly?: boolean;
  /** What stands between two passes. With a line break in it, Enter makes one too. */
  separator?: string;
}

const LAST_WORD = /(?<=^|[,(\n]\s*|(?:^|\s)--?)\w[\w-]*$/;
const MAX_COMPLETIONS = 5;

/** The passes that a word could become, unless it is one. */
async function passesLike(word: string): Promise<string[]> {
  const names = word.length < 2 ? [] : (await engine.call("passes", [])).map(({ name }) => name);
  if (names.includes(word)) return [];
  const like = [...names.filter((name) => name.startsWith(word)), ...names.filter((name) => name.indexOf(word) > 0)];
  return like.slice(0, MAX_COMPLETIONS);
}

/** The pipeline as text. It also takes a whole `mlir-opt` command line. */
export function PipelineField({ session, readonly = false, separator = "," }: Props): JSX.Element {
  /** What the user has typed stands until they leave the field, and the engine has read it. Each keystroke is
   * read against the state from before the first, so that a word that is half typed leaves no trace. */
  const typed = useSignal<{ text: string; base: State } | undefined>(undefined);
  const written = useSignal<{ steps: State["steps"]; text: string } | undefined>(undefined);
  const reading = useSignal(Promise.resolve());
  const remark = useSignal("");
  const completions = useSignal<string[]>([]);
  const field = useRef<HTMLTextAreaElement>(null);
  const state = session.state.value;
  const { steps } = state;

  useEffect(() => {
    const answer = engine.call("joinSteps", [passesOf(state), separator]);
    answer.then(
      (text) => (written.value = { steps, text }),
      () => {},
    );
  }, [steps]);

  const read = async (text: string): Promise<void> => {
    const base = typed.value?.base ?? session.state.peek();
    const opening = session.openings;
    typed.value = { text, base };
    try {
      const { change, ignored } = await readPipeline(text, base);
      if (opening !== session.openings) return;
      remark.value = ignored.length > 0 ? `Left out, because irlab lacks it: ${ignored.join(" ")}` : "";
      session.update(change);
      completions.value = await passesLike(LAST_WORD.exec(text)?.[0] ?? "");
    } catch (error) {
      remark.value = messageOf(error);
    }
  };
  const settle = async (): Promise<void> => {
    const last = typed.value;
    await reading.value;
    if (typed.value === last) typed.value = undefined;
  };

  const choose = (name: string): void => {
    const text = field.current?.value.replace(LAST_WORD, "") ?? "";
    completions.value = [];
    field.current?.focus();
    reading.value = read(text + name);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const [completion] = completions.value;
    if (event.key === "Tab" && !event.shiftKey && completion) choose(completion);
    else if (event.key === "Escape" && completion) completions.value = [];
    else if (event.key === "Enter" && !event.shiftKey && !separator.includes("\n")) void settle();
    else return;
    event.preventDefault();
  };

  const text =
    typed.value?.text ?? (written.value?.steps === steps ? written.value.text : passesOf(state).join(separator));
  return (
    <div class="pipeline-field">
      <div class="growing" data-text={text}>
        <textarea
          ref={field}
          aria-label="Pipeline"
          placeholder="Type passes, or paste an mlir-opt command"
          rows={1}
          spellcheck={false}
          autocapitalize="off"
          readOnly={readonly}
          value={text}
          onInput={(event) => {
            reading.value = read(event.currentTarget.value);
          }}
          onBlur={settle}
          onKeyDown={onKeyDown}
        />
      </div>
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
