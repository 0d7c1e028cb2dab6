// Fitting, zooming and panning a drawing.

import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Box } from "./drawing.ts";

const MAX_SCALE = 4;
const ZOOM_STEP = 1.5;
const PAN_STEP = 60;

export class Viewport {
  #svg: SVGSVGElement;
  #zoom = zoom<SVGSVGElement, unknown>().clickDistance(4);
  #size = { width: 1, height: 1 };
  /** Until the user moves it, the drawing is fitted anew as the window changes. */
  #isFitted = true;
  #resizes = new ResizeObserver(() => this.#isFitted && this.fit());

  constructor(svg: SVGSVGElement, drawing: SVGGElement) {
    this.#svg = svg;
    this.#zoom.extent(() => [
      [0, 0],
      [svg.clientWidth, svg.clientHeight],
    ]);
    this.#zoom.on("zoom", ({ transform }) => {
      this.#isFitted = false;
      drawing.setAttribute("transform", String(transform));
    });
    select(svg).call(this.#zoom).on("dblclick.zoom", null);
    this.#resizes.observe(svg.parentElement as Element);
  }

  close(): void {
    this.#resizes.disconnect();
  }

  /** Shows all of the drawing, at no more than its own size. */
  fit(size = this.#size): void {
    this.#size = size;
    const { width, height } = this.#svg.getBoundingClientRect();
    const scale = Math.min(1, width / size.width, height / size.height) || 1;
    const centred = zoomIdentity.translate((width - scale * size.width) / 2, (height - scale * size.height) / 2);
    this.#zoom.scaleExtent([scale / 2, MAX_SCALE]).transform(select(this.#svg), centred.scale(scale));
    this.#isFitted = true;
  }

  zoom(steps: number): void {
    this.#zoom.scaleBy(select(this.#svg), ZOOM_STEP ** steps);
  }

  /** Brings a box to the middle at a size that can be read, unless it can be read where it is. */
  reveal({ x, y, width, height }: Box): void {
    const now = zoomTransform(this.#svg);
    const [left, top] = now.apply([x, y]);
    const [right, bottom] = now.apply([x + width, y + height]);
    const frame = this.#svg.getBoundingClientRect();
    if (now.k > 0.6 && left >= 0 && top >= 0 && right <= frame.width && bottom <= frame.height) return;
    if (now.k <= 0.6) this.#zoom.scaleTo(select(this.#svg), 1);
    this.#zoom.translateTo(select(this.#svg), x + width / 2, y + height / 2);
  }

  onKeyDown(event: KeyboardEvent): void {
    const pan = (x: number, y: number) => (): void => {
      const step = PAN_STEP / zoomTransform(this.#svg).k;
      this.#zoom.translateBy(select(this.#svg), x * step, y * step);
    };
    const actions: Record<string, () => void> = {
      ArrowLeft: pan(1, 0),
      ArrowRight: pan(-1, 0),
      ArrowUp: pan(0, 1),
      ArrowDown: pan(0, -1),
      "+": () => this.zoom(1),
      "=": () => this.zoom(1),
      "-": () => this.zoom(-1),
      "0": () => this.fit(),
    };
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key];
    if (action) event.preventDefault();
    action?.();
  }
}
