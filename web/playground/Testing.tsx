// Writing CHECK lines from the output, and reducing a program that fails.

import { signal } from "@preact/signals";
import { FlaskConical } from "lucide-preact";
import type { JSX } from "preact";
import { engine } from "../engine/browser.ts";
import type { Progress } from "../engine/protocol.ts";
import { flagsOf, requestOf, type State, stepsOf } from "../ui/state.ts";
import { sentence } from "../ui/words.ts";
import { openState, session } from "./document.ts";
import { Menu, MenuItem } from "./Menu.tsx";
import { complain, notify } from "./notice.ts";

/** A reduction has a worker of its own, so that the page goes on, and so that it can be stopped. */
const reducer = engine.twin();

/** The reduction that is under way. */
const reduction = signal<{ best?: Progress; stop(): void } | undefined>(undefined);

export function TestMenu(): JSX.Element {
  return (
    <Menu label="Test" icon={<FlaskConical />}>
      <MenuItem
        title="Write checks"
        detail="Puts CHECK lines for the present output into the program, in place of those that it has."
        onClick={() => writeChecks().catch(complain)}
      />
      <MenuItem
        title="Reduce"
        detail="Finds a small program with the same error, trap or change of meaning, and opens it as a new draft."
        onClick={() => reduce()}
      />
    </Menu>
  );
}

async function writeChecks(): Promise<void> {
  const state = session.state.peek();
  const { hasRun, output } = await engine.call("play", requestOf(state));
  if (!hasRun || output === undefined) throw new Error("The errors under Diagnostics must be mended first.");
  const source = await engine.call("writeChecks", [state.source, output, flagsOf(state)]);
  if (state === session.state.peek()) session.update({ source });
}

/** `flags` may ask for a run that fails. */
export function reduce(flags: string[] = []): void {
  reduction.peek()?.stop();
  const present = session.state.peek();
  const nameOf = (flag: string): string | undefined => flag.split("=")[0];
  const replaced = flags.map(nameOf);
  const others = present.flags.filter((flag) => !replaced.includes(nameOf(flag)));
  const state = { ...present, flags: [...others, ...flags] };
  const run = new AbortController();
  const stop = (): void => {
    const best = reduction.peek()?.best;
    run.abort();
    reducer.abandon();
    reduction.value = undefined;
    if (best) void showResult(state, best);
  };
  const onReduced = (best: Progress): void => {
    if (!run.signal.aborted) reduction.value = { best, stop };
  };
  reduction.value = { stop };
  reducer.call("reduce", [requestOf(state)], { signal: run.signal, onReduced }).then(
    (refusal) => {
      stop();
      if (refusal) complain(sentence(refusal.replaceAll("`", "")));
    },
    (error) => {
      stop();
      complain(error);
    },
  );
}

async function showResult(state: State, { program, steps, size }: Progress): Promise<void> {
  await openState({ ...state, source: program, steps: stepsOf(steps) });
  notify({ text: `Reduced to ${size}.`, action: { label: "Back to the whole", run: () => history.back() } });
}

export function ReductionBar(): JSX.Element | null {
  if (!reduction.value) return null;
  const { best, stop } = reduction.value;
  return (
    <div class="notice" role="status" aria-label="Reduction">
      <span>Reducing…{best && ` ${best.size} after ${best.tries} tries`}</span>
      <button type="button" class="action" onClick={stop}>
        Stop
      </button>
    </div>
  );
}
