// The one line of offers over the columns.

import { useSignal, useSignalEffect } from "@preact/signals";
import { ChevronRight, Lightbulb, ListChecks, X } from "lucide-preact";
import type { JSX } from "preact";
import { isLog, logRows } from "../explore/log.ts";
import { timeline } from "../explore/shown.ts";
import type { State } from "../ui/state.ts";
import { session } from "./document.ts";
import { IconButton } from "./IconButton.tsx";
import { Menu, MenuItem } from "./Menu.tsx";
import {
  assumedPurity,
  type Choice,
  idlePatterns,
  idleSchedule,
  namedPipelines,
  nothingLeft,
  type Offer,
  renamedPasses,
  splitInput,
} from "./offers.tsx";
import { leftToLower } from "./passes/Lowering.tsx";

const FINDERS = [renamedPasses, namedPipelines, idlePatterns, idleSchedule, leftToLower, assumedPurity];

/** An offer, and the state that it was made for. */
type Made = Offer & { state: State };

/** Why the output is empty comes before all that was `found`, and that the input is split comes last. */
function allOffers(found: Made[]): Made[] {
  const result = session.settled.value;
  const { state, stages = [] } = timeline.value ?? {};
  const emptied = stages.at(-1)?.ops === 0 ? stages.findLast((stage) => stage.hasChanged) : undefined;
  const split = result && logRows.value.length === 0 ? splitInput(result) : undefined;
  return [
    ...(state && emptied ? [{ ...nothingLeft(state, emptied.name), state }] : []),
    ...found,
    ...(result && split ? [{ ...split, state: result.state }] : []),
  ];
}

export function OfferLine(): JSX.Element | null {
  const found = useSignal<Made[]>([]);
  const dismissed = useSignal<string[]>([]);
  const turn = useSignal(0);
  const isExpanded = useSignal(false);
  useSignalEffect(() => {
    const result = isLog.value ? undefined : session.settled.value;
    const run = new AbortController();
    const made = async (find: (typeof FINDERS)[number]): Promise<Made[]> => {
      const offer = result && (await find(result, run.signal).catch(() => undefined));
      return result && offer ? [{ ...offer, state: result.state }] : [];
    };
    void Promise.all(FINDERS.map(made)).then((all) => {
      if (!run.signal.aborted) found.value = all.flat();
    });
    return () => run.abort();
  });

  const offers = allOffers(found.value).filter(({ label }) => !dismissed.value.includes(label));
  const index = turn.value < offers.length ? turn.value : 0;
  const offer = offers[index];
  if (!offer) return null;

  // It stays while its successor is worked out, so that the columns do not jump, but it may no longer fit.
  const isCurrent = offer.state.steps === session.steps.value && offer.state.flags === session.flags.value;
  const accept = ({ change }: Choice): void => {
    turn.value = 0;
    if (isCurrent) session.update(change);
  };
  const [only, ...others] = offer.choices;
  return (
    <section class="offers" aria-label={offer.label}>
      <Lightbulb />
      <button
        type="button"
        class="words"
        aria-expanded={isExpanded.value}
        onClick={() => (isExpanded.value = !isExpanded.value)}
      >
        {offer.text}
      </button>
      {only && others.length === 0 && (
        <button type="button" class="primary" disabled={!isCurrent} onClick={() => accept(only)}>
          {only.label}
        </button>
      )}
      {others.length > 0 && (
        <Menu label="Use one" icon={<ListChecks />} class="primary">
          {offer.choices.map((choice, at) => (
            <MenuItem
              key={at}
              title={choice.label}
              detail={choice.detail ?? ""}
              isCode
              onClick={() => accept(choice)}
            />
          ))}
        </Menu>
      )}
      {offers.length > 1 && (
        <button
          type="button"
          data-repeats
          title="Next offer"
          onClick={() => (turn.value = (index + 1) % offers.length)}
        >
          {index + 1} of {offers.length} <ChevronRight />
        </button>
      )}
      <IconButton
        label="Dismiss this offer"
        icon={<X />}
        onClick={() => (dismissed.value = [...dismissed.value, offer.label])}
      />
    </section>
  );
}
