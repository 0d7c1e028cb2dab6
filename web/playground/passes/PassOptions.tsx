// A field for each option of a pass. The engine reads them from the text of the pass, and writes them back.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useId } from "preact/hooks";
import { engine } from "../../engine/browser.ts";
import type { PassOptionInfo } from "../../engine/protocol.ts";
import { Message } from "../../ui/Message.tsx";
import { complain } from "../notice.ts";

const NUMBER = { type: "number" } as const;
const TEXT = { type: "text", spellcheck: false } as const;

interface Props {
  /** The pass with its options. */
  text: string;
  options: PassOptionInfo[];
  /** It is given how to make the new text from the latest. */
  onChange(change: (text: string) => Promise<string>): void;
}

export function PassOptions({ text, options, onChange }: Props): JSX.Element {
  const given = useSignal<(string | undefined)[]>([]);
  useEffect(() => {
    const names = options.map(({ name }) => name);
    engine.call("optionValues", [text, names]).then((values) => (given.value = values), complain);
  }, [text]);

  const set = (option: PassOptionInfo, value: string): void => {
    const isDefault = value === option.default || (value === "" && option.choices.length === 0);
    given.value = options.map((other, index) => (other === option ? value : given.value[index]));
    onChange((latest) => engine.call("setOption", [latest, option.name, isDefault ? undefined : value]));
  };
  return (
    <div class="pass-options">
      {options.map((option, index) => (
        <Field key={option.name} option={option} value={given.value[index]} onSet={(value) => set(option, value)} />
      ))}
    </div>
  );
}

function Field(props: { option: PassOptionInfo; value: string | undefined; onSet(value: string): void }): JSX.Element {
  const { option, value, onSet } = props;
  const id = useId();
  const common = {
    id,
    "aria-describedby": `${id}-summary`,
    onChange: (event: Event) => onSet((event.currentTarget as HTMLInputElement).value),
  };
  const chosen = value ?? option.default;
  return (
    <>
      <label for={id}>
        <code>{option.name}</code>
      </label>
      {option.choices.length > 0 ? (
        <select {...common} value={chosen} disabled={option.choices.length === 1}>
          {[...new Set([...option.choices, chosen])].map((choice) => (
            <option key={choice} value={choice}>
              {choice || "(none)"}
            </option>
          ))}
        </select>
      ) : (
        <input
          {...common}
          {...(option.integer ? NUMBER : TEXT)}
          placeholder={option.default}
          defaultValue={value ?? ""}
        />
      )}
      <small id={`${id}-summary`}>
        <Message text={option.summary} />
      </small>
    </>
  );
}
