// A graph's drawing, and its measures.

export const FONT_SIZE = 12;
export const LINE_HEIGHT = 17;
export const PADDING = 7;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
  text: string[];
  /** The lines of the output that it stands for. */
  lines: number[];
}

export interface Drawing {
  width: number;
  height: number;
  boxes: Box[];
  arrows: { path: string; label: string; x: number; y: number; isNesting: boolean }[];
}
