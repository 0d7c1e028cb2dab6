import { signal } from "@preact/signals";

/** A function of one part of the input, and its arguments as `--args` takes them. */
export interface Call {
  part: number;
  name: string;
  arguments: string;
}

/** What "Run" shows while it is open. A value's hover card then says what it last held in this call. */
export const shownCall = signal<Call | undefined>(undefined);
