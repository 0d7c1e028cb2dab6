// Whether the answer to an exercise is right: by the program's CHECK lines, and by its meaning.

import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { engine } from "../engine/browser.ts";
import { Message } from "../ui/Message.tsx";
import { LIMIT_SECONDS, messageOf, type Result, type Session } from "../ui/session.ts";
import { requestOf } from "../ui/state.ts";
import { checkTally } from "../ui/words.ts";

/** What the reader of an exercise writes. */
export type Answer = "patterns" | "passes" | "dialect" | "schedule";

export function answerOf(attribute: string | undefined): Answer | undefined {
  if (attribute === undefined) return undefined;
  return attribute === "passes" || attribute === "dialect" || attribute === "schedule" ? attribute : "patterns";
}

interface Judgement {
  mood: "open" | "wrong" | "solved";
  title: string;
  text: string;
}

const notYet = (text: string): Judgement => ({ mood: "open", title: "Not yet", text });

async function judge({ state, hasRun, success, checks }: Result, signal: AbortSignal): Promise<Judgement> {
  if (!hasRun) return notYet("the run has an error");
  const verdict = await engine.call("judgeAnswer", requestOf(state), { signal, seconds: LIMIT_SECONDS });
  if (verdict?.witness) return { mood: "wrong", title: "Wrong", text: verdict.summary };
  if (!success) return notYet(checkTally(checks));
  // An answer must not pass by making the program one that cannot be run.
  if (!verdict || verdict.compared === 0 || verdict.reasons.length > 0) {
    return notYet(verdict?.reasons[0] ?? "the meaning cannot be compared");
  }
  return { mood: "solved", title: "Solved", text: `the checks pass, and irlab ${verdict.summary}` };
}

export function Verdict({ session }: { session: Session }): JSX.Element {
  const judgement = useSignal<Judgement | undefined>(undefined);
  useSignalEffect(() => {
    const result = session.result.value;
    const run = new AbortController();
    const show = (made: Judgement): void => {
      if (!run.signal.aborted) judgement.value = made;
    };
    const showFailure = (error: unknown): void => show(notYet(messageOf(error)));
    if (result) judge(result, run.signal).then(show, showFailure);
    else judgement.value = undefined;
    return () => run.abort();
  });
  const { mood = "open", title = "Exercise", text = "waiting for a result" } = judgement.value ?? {};
  return (
    <p class={`verdict ${mood}`} role="status" aria-label="Verdict">
      <strong>{title}:</strong> <Message text={`${text.replace(/\.$/, "")}.`} />
    </p>
  );
}
