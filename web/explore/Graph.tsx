// The graph of the function under the cursor. Its colours are attributes, so that an export
// keeps them; in the page, the theme's style sheet outweighs them.

import { signal } from "@preact/signals";
import { Download, Maximize, Minus, Plus } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../playground/IconButton.tsx";
import { view } from "../playground/openTabs.ts";
import { download } from "../playground/share.ts";
import { requestOf } from "../ui/state.ts";
import { type Box, type Drawing, FONT_SIZE, LINE_HEIGHT, PADDING } from "./drawing.ts";
import { ask, useAnswer } from "./historian.ts";
import { isLog } from "./log.ts";
import { Empty } from "./parts.tsx";
import { choose, chosen } from "./pointing.ts";
import { shown } from "./shown.ts";
import { Viewport } from "./viewport.ts";

const KINDS = ["Control flow", "Data flow"];
const kind = signal("Control flow");

export function Graphs(): JSX.Element {
  const { state } = shown.value;
  const spot = chosen.value;
  const last = useRef<{ key: string; drawing: Drawing } | undefined>(undefined);
  const answer = useAnswer(async () => {
    if (!state) return undefined;
    const run = requestOf(state);
    const name = kind.peek();
    const from = spot?.side === "input" && !isLog.peek() ? await ask("counterparts", [run, spot.line, false]) : [];
    const line = (spot?.side === "output" ? spot.line : from[0]) ?? 0;
    const [graph, { layOut }] = await Promise.all([
      ask("graph", [run, line, name === "Data flow"]),
      import("./dagre.ts"),
    ]);
    if (!graph) return undefined;
    // A cursor that moves within the function leaves its drawing as it is.
    const key = JSON.stringify(graph);
    if (last.current?.key !== key) last.current = { key, drawing: layOut(graph) };
    return { graph, drawing: last.current.drawing, line, name: `${name} of ${graph.title}` };
  }, [state, spot, kind.value]);

  const { graph, drawing, line = 0, name = "" } = answer.value ?? {};
  const kinds = (
    <>
      <div class="segments">
        {KINDS.map((other) => (
          <button key={other} type="button" aria-pressed={other === kind.value} onClick={() => (kind.value = other)}>
            {other}
          </button>
        ))}
      </div>
      <code class="title" title="The function under the cursor">
        {graph?.title}
      </code>
    </>
  );
  if (drawing?.boxes.length) return <Canvas {...{ drawing, line, name }}>{kinds}</Canvas>;
  return (
    <>
      <div class="view-bar">{kinds}</div>
      <Empty answer={answer}>
        {graph?.exceededLimit
          ? `The graph of ${graph.title} has more than ${graph.exceededLimit} nodes, which is too many to draw.`
          : "There is no result with a function to draw."}
      </Empty>
    </>
  );
}

/** The whole drawing at its own size, however the view is moved. */
function exported(svg: SVGSVGElement, { width, height }: Drawing): string {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  copy.removeAttribute("style");
  copy.querySelector(".drawing")?.removeAttribute("transform");
  for (const [name, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` })) {
    copy.setAttribute(name, String(value));
  }
  return new XMLSerializer().serializeToString(copy);
}

interface Props {
  drawing: Drawing;
  /** The line of the output that is chosen. */
  line: number;
  name: string;
  /** The start of its bar. */
  children: ComponentChildren;
}

function Canvas({ drawing, line, name, children }: Props): JSX.Element {
  const svg = useRef<SVGSVGElement>(null);
  const group = useRef<SVGGElement>(null);
  const viewport = useRef<Viewport | undefined>(undefined);
  const { width, height, boxes } = drawing;
  const current = boxes.findLast((box) => box.lines.includes(line));
  const drawn = useRef<Drawing | undefined>(undefined);
  useLayoutEffect(() => {
    viewport.current = new Viewport(svg.current as SVGSVGElement, group.current as SVGGElement);
    return () => viewport.current?.close();
  }, []);
  useLayoutEffect(() => {
    if (drawn.current !== drawing) viewport.current?.fit(drawing);
    else if (current) viewport.current?.reveal(current);
    drawn.current = drawing;
  }, [drawing, current]);

  return (
    <>
      <div class="view-bar">
        {children}
        <div class="zoom" data-repeats>
          <IconButton label="Zoom out" icon={<Minus />} onClick={() => viewport.current?.zoom(-1)} />
          <IconButton label="Zoom in" icon={<Plus />} onClick={() => viewport.current?.zoom(1)} />
          <IconButton label="Fit" icon={<Maximize />} onClick={() => viewport.current?.fit()} />
        </div>
        <IconButton
          label="Export SVG"
          icon={<Download />}
          onClick={() => svg.current && download("graph.svg", exported(svg.current, drawing))}
        />
      </div>
      <div class="canvas">
        <svg
          ref={svg}
          aria-label={name}
          font-family="monospace"
          font-size={FONT_SIZE}
          onKeyDown={(event) => viewport.current?.onKeyDown(event)}
        >
          <desc>{name}</desc>
          <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto">
            <path d="M0 0L8 4L0 8z" fill="#5d6479" />
          </marker>
          <g class="drawing" ref={group}>
            <rect class="ground" {...{ width, height }} fill="#ffffff" />
            {drawing.arrows.map(Arrow)}
            {boxes.map((box, index) => (
              <GraphNode
                key={index}
                box={box}
                isCurrent={box === current}
                onKeyFocus={() => viewport.current?.reveal(box)}
              />
            ))}
          </g>
        </svg>
      </div>
    </>
  );
}

function Arrow({ path, label, x, y, isNesting }: Drawing["arrows"][number]): JSX.Element {
  return (
    <g class="arrow">
      <path
        d={path}
        fill="none"
        stroke="#5d6479"
        stroke-dasharray={isNesting ? "4 3" : undefined}
        marker-end="url(#arrow)"
      />
      {label && (
        <text {...{ x, y }} text-anchor="middle" dominant-baseline="middle" fill="#5d6479">
          {label}
        </text>
      )}
    </g>
  );
}

function GraphNode({ box, isCurrent, onKeyFocus }: { box: Box; isCurrent: boolean; onKeyFocus(): void }): JSX.Element {
  const { x, y, width, height, text, lines } = box;
  const show = (): void => choose({ side: "output", line: lines[0] ?? 1 });
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    show();
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button
    <g
      class="node"
      role="button"
      tabindex={0}
      aria-current={isCurrent}
      transform={`translate(${x} ${y})`}
      onClick={show}
      onDblClick={() => (view.value = "Output")}
      onKeyUp={(event) => event.key === "Tab" && onKeyFocus()}
      onKeyDown={onKeyDown}
    >
      <rect {...{ width, height }} rx="6" fill="#f9fafc" stroke="#b9bed0" />
      {text.map((line, index) => (
        <text
          key={index}
          x={PADDING}
          y={PADDING + (index + 0.72) * LINE_HEIGHT}
          fill="#1c2030"
          font-weight={index === 0 && text.length > 1 ? 700 : undefined}
        >
          {line}
        </text>
      ))}
    </g>
  );
}
