import { ChevronLeft, ChevronRight, Plus, X } from "lucide-preact";
import type { JSX } from "preact";
import { PipelineField } from "../ui/PipelineField.tsx";
import { type Step, stepsOf } from "../ui/state.ts";
import { session } from "./document.ts";
import { IconButton } from "./IconButton.tsx";
import { LowerButton } from "./Lowering.tsx";
import { Menu } from "./Menu.tsx";
import { PassPicker } from "./PassPicker.tsx";

const DRAG_TYPE = "application/x-irlab-step";

/** The flags that have a switch of their own. Others show as chips. */
export const SWITCHES = [
  { flag: "--mlir-print-op-generic", label: "Generic form" },
  { flag: "--mlir-print-debuginfo", label: "Locations" },
];

export function setFlag(flag: string, on: boolean): void {
  const others = session.state.value.flags.filter((other) => other !== flag);
  session.update({ flags: on ? [...others, flag] : others });
}

export function Pipeline(): JSX.Element {
  const { steps, flags } = session.state.value;
  const otherFlags = flags.filter((flag) => SWITCHES.every((known) => known.flag !== flag));
  return (
    <div class="pipeline">
      <div class="chips">
        <span class="caption">Passes</span>
        <ol aria-label="Passes">
          {steps.map((step, index) => (
            <StepChip key={index} step={step} index={index} steps={steps} />
          ))}
        </ol>
        <Menu label="Add pass" icon={<Plus />} class="add">
          <PassPicker onPick={(name) => session.update({ steps: [...steps, ...stepsOf([name])] })} />
        </Menu>
        <LowerButton />
        {otherFlags.map((flag) => (
          <span class="chip flag" key={flag}>
            <code>{flag}</code>
            <IconButton label={`Remove ${flag}`} icon={<X />} onClick={() => setFlag(flag, false)} />
          </span>
        ))}
      </div>
      <PipelineField session={session} />
    </div>
  );
}

function StepChip({ step, index, steps }: { step: Step; index: number; steps: Step[] }): JSX.Element {
  const { text, enabled } = step;
  const isMissing = enabled && session.result.value?.missing.includes(text);

  const move = (from: number, to: number): void => {
    session.update({ steps: steps.toSpliced(from, 1).toSpliced(to, 0, ...steps.slice(from, from + 1)) });
  };
  /** The focus goes along, so that the key can be pressed again. */
  const moveButton = (by: number, where: string, icon: JSX.Element): JSX.Element => {
    const onClick = ({ currentTarget }: Event): void => {
      const chip = (currentTarget as HTMLElement).closest("ol")?.children[index + by];
      const twin = chip?.querySelectorAll("button")[by < 0 ? 0 : 1];
      (twin?.disabled ? chip?.querySelector("input") : twin)?.focus();
      move(index, index + by);
    };
    return <IconButton label={`Move ${text} ${where}`} icon={icon} disabled={!steps[index + by]} onClick={onClick} />;
  };
  const drop = ({ dataTransfer }: DragEvent): void => {
    if (dataTransfer?.types.includes(DRAG_TYPE)) move(Number(dataTransfer.getData(DRAG_TYPE)), index);
  };

  return (
    <li
      class={`chip ${isMissing ? "missing" : enabled ? "on" : "off"}`}
      draggable
      onDragStart={(event) => event.dataTransfer?.setData(DRAG_TYPE, String(index))}
      onDragOver={(event) => event.preventDefault()}
      onDrop={drop}
    >
      <label>
        <input
          type="checkbox"
          checked={enabled}
          onChange={() => session.update({ steps: steps.with(index, { text, enabled: !enabled }) })}
        />
        <code>{text}</code>
      </label>
      {isMissing && <small>not in irlab</small>}
      {moveButton(-1, "earlier", <ChevronLeft />)}
      {moveButton(1, "later", <ChevronRight />)}
      <IconButton
        label={`Remove ${text}`}
        icon={<X />}
        onClick={() => session.update({ steps: steps.toSpliced(index, 1) })}
      />
    </li>
  );
}
