import type { JSX } from "preact";
import type { Stage } from "../../engine/protocol.ts";

type Done = Pick<Stage, "hasChanged" | "hasFailed" | "ops" | "counts"> & { hasRun?: boolean };

/** How many ops the stages were given, and how many they left. */
function opsOf(stages: Done[]): [number, number] {
  const after = stages.at(-1)?.ops ?? 0;
  const counts = stages.flatMap((stage) => stage.counts);
  return [counts.reduce((sum, count) => sum + count.before - count.after, after), after];
}

/** What a pass did, in a word or two. */
export function Outcome({ stages }: { stages: Done[] }): JSX.Element | null {
  if (stages.length === 0) return null;
  if (stages.some((stage) => stage.hasFailed)) return <small class="outcome error">failed</small>;
  if (stages.every((stage) => stage.hasRun === false)) return <small class="outcome">not run</small>;
  if (!stages.some((stage) => stage.hasChanged)) return <small class="outcome">no change</small>;
  const [before, after] = opsOf(stages);
  return (
    <small class="outcome changed" title={`From ${before} ops to ${after}`}>
      {before} → {after}
    </small>
  );
}
