// What a call costs before and after the passes, by a simple model of a machine.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Cost } from "../engine/protocol.ts";
import type { Call } from "../ui/call.ts";
import { requestOf, type State } from "../ui/state.ts";
import { ask, useAnswer } from "./historian.ts";

const CACHE_KIB = [1, 2, 4, 8, 16, 32, 64, 256];
const ROWS: [string, keyof Cost][] = [
  ["Arithmetic ops", "arithmetic"],
  ["Loads", "loads"],
  ["Stores", "stores"],
  ["Bytes allocated", "allocatedBytes"],
  ["Cache misses", "cacheMisses"],
];

const isOpen = signal(false);
const cacheKib = signal(1);

interface Props {
  state: State;
  call: Call;
}

/** Counting runs the function again, so it waits until it is asked for. */
export function Costs(props: Props): JSX.Element {
  return (
    <details class="costs" open={isOpen.value} onToggle={(event) => (isOpen.value = event.currentTarget.open)}>
      <summary>Costs</summary>
      {isOpen.value && <Counted {...props} />}
    </details>
  );
}

function Counted({ state, call }: Props): JSX.Element {
  const kib = cacheKib.value;
  const { value, failure } = useAnswer(
    () => ask("costs", [requestOf(state), call.part, call.name, call.arguments, kib * 1024]),
    [state, call.part, call.name, call.arguments, kib],
  );
  const count = (cost: Cost | undefined, key: keyof Cost): string => cost?.[key].toLocaleString("en") ?? "–";
  return (
    <div>
      <table>
        <thead>
          <tr>
            <td />
            <th>Input</th>
            <th>Output</th>
          </tr>
        </thead>
        <tbody>
          {ROWS.map(([label, key]) => (
            <tr key={key}>
              <th scope="row">{label}</th>
              <td>{count(value?.input, key)}</td>
              <td>{count(value?.output, key)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <div>
        <label>
          Cache size{" "}
          <select value={kib} onChange={(event) => (cacheKib.value = Number(event.currentTarget.value))}>
            {CACHE_KIB.map((size) => (
              <option key={size} value={size}>
                {size} KiB
              </option>
            ))}
          </select>
        </label>
        <p>{failure ?? "This is a model and no timing. Only memrefs are memory, so bufferize tensors first."}</p>
      </div>
    </div>
  );
}
