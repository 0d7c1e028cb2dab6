// The middle column: the pipeline, as a list that is also the timeline or as text, or else the rows of a pasted log.

import { signal } from "@preact/signals";
import { Plus, X } from "lucide-preact";
import type { JSX } from "preact";
import { isLog, logRows, prefersLog } from "../../explore/log.ts";
import { PipelineField } from "../../ui/PipelineField.tsx";
import { Switch } from "../../ui/Switch.tsx";
import { hasSwitch, stepsOf, withFlag } from "../../ui/state.ts";
import { current, session } from "../document.ts";
import { IconButton } from "../IconButton.tsx";
import { Menu } from "../Menu.tsx";
import { Tabs } from "../Tabs.tsx";
import { LogList } from "./LogList.tsx";
import { LowerButton } from "./Lowering.tsx";
import { PassList } from "./PassList.tsx";
import { PassPicker } from "./PassPicker.tsx";

const isText = signal(false);

export function PassesPane(): JSX.Element {
  const { writer } = current.value;
  return (
    <>
      <div class="column-bar">
        {logRows.value.length > 0 ? (
          <Tabs
            label="Lists"
            names={["Pasted log", "Passes"]}
            open={isLog.value ? "Pasted log" : "Passes"}
            onOpen={(name) => (prefersLog.value = name !== "Passes")}
          />
        ) : (
          <h2>Passes</h2>
        )}
        {!isLog.value && (
          <Switch
            label="Text"
            hint="Type the pipeline, or paste an mlir-opt command"
            on={isText.value}
            onChange={(on) => (isText.value = on)}
          />
        )}
      </div>
      {isLog.value ? <LogList key={writer} /> : <Pipeline key={writer} />}
    </>
  );
}

function typePasses({ currentTarget }: Event): void {
  const box = (currentTarget as HTMLElement).parentElement;
  isText.value = true;
  requestAnimationFrame(() => {
    box?.querySelector("textarea")?.focus();
    box?.querySelector("textarea")?.select();
  });
}

function Pipeline(): JSX.Element {
  const steps = session.steps.value;
  const flags = session.flags.value;
  const otherFlags = flags.filter((flag) => !hasSwitch(flag));
  const off = steps.filter((step) => !step.enabled).map((step) => step.text);
  const add = (name: string): void => session.update({ steps: [...session.state.peek().steps, ...stepsOf([name])] });
  return (
    <>
      <div class={isText.value ? "pipeline as-text" : "pipeline"}>
        {isText.value ? <PipelineField session={session} separator={",\n"} /> : <PassList />}
        {!isText.value && (
          <button type="button" class="to-text" onClick={typePasses}>
            Type passes, or paste a command…
          </button>
        )}
        {isText.value && off.length > 0 && (
          <p class="hint">
            Switched off, and kept: <code>{off.join(", ")}</code>
          </p>
        )}
        {otherFlags.length > 0 && (
          <ul class="flags" aria-label="Flags">
            {otherFlags.map((flag) => (
              <li key={flag}>
                <code>{flag}</code>
                <IconButton
                  label={`Remove ${flag}`}
                  icon={<X />}
                  onClick={() => session.update({ flags: withFlag(flags, flag, false) })}
                />
              </li>
            ))}
          </ul>
        )}
      </div>
      <div class="view-bar below">
        <Menu label="Add pass" icon={<Plus />} class="add">
          <PassPicker onPick={add} />
        </Menu>
        <LowerButton />
      </div>
    </>
  );
}
