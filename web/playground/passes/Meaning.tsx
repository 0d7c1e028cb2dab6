// What the check of meaning has found of a pass.

import { Equal, EqualNot } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import type { MeaningVerdict } from "../../engine/protocol.ts";
import { Message } from "../../ui/Message.tsx";
import { sentence } from "../../ui/words.ts";

function kindOf({ witness, reasons }: MeaningVerdict): string {
  if (witness) return "differs";
  return reasons.length > 0 ? "partly" : "same";
}

/** A sign beside the name of a pass. There is none if no function could be compared. */
export function MeaningMark({ verdict }: { verdict: MeaningVerdict | undefined }): JSX.Element | null {
  if (!verdict || (!verdict.witness && verdict.compared === 0)) return null;
  const label = verdict.witness ? "Changes the meaning" : sentence(verdict.summary);
  return (
    <span class={`meaning-mark ${kindOf(verdict)}`} role="img" aria-label={label} title={label}>
      {verdict.witness ? <EqualNot /> : <Equal />}
    </span>
  );
}

/** The verdict in words. The children are what can be done about a difference. */
export function MeaningAccount(props: { verdict: MeaningVerdict; children?: ComponentChildren }): JSX.Element {
  const { summary, reasons, witness } = props.verdict;
  return (
    <div class={witness ? "meaning-account differs" : "meaning-account"}>
      {[summary, ...reasons].map((text) => (
        <p key={text}>
          <Message text={sentence(text)} />
        </p>
      ))}
      {props.children}
    </div>
  );
}
