// An exercise whose answer is a schedule. The engine gets one program, and the reader sees it as two texts.

import type { Diagnostic, Note } from "../engine/protocol.ts";
import type { Place, Problem } from "../ui/problems.ts";

const SCHEDULE_START = /^module\b.*transform\.with_named_sequence/m;

/** What comes before the schedule, in whole lines. */
export function payloadOf(source: string): string {
  const start = source.search(SCHEDULE_START);
  return start < 0 ? `${source}\n` : source.slice(0, start);
}

/** Counts the places that lie after the payload from the start of the schedule. */
export function inSchedule(payload: string, diagnostic: Diagnostic): Problem {
  const lines = payload.split("\n").length - 1;
  const isInSchedule = ({ input, line }: Note): boolean => input === "program" && line > lines;
  const shifted = ({ from, to }: { from: number; to: number }) => ({
    from: from - payload.length,
    to: to - payload.length,
  });
  const moved = (note: Note): Place => ({ ...note, ...shifted(note), input: "schedule", line: note.line - lines });

  const notes = diagnostic.notes.map((note) => (isInSchedule(note) ? moved(note) : note));
  if (!isInSchedule(diagnostic)) return { ...diagnostic, notes };
  // The payload cannot be edited.
  const { fix } = diagnostic;
  const ownFix = fix && fix.from >= payload.length ? { ...fix, ...shifted(fix) } : undefined;
  return { ...diagnostic, ...moved(diagnostic), notes, fix: ownFix };
}
