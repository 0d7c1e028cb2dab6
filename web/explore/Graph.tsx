// The graph of the function under the output's cursor. Its colours are attributes, so that an export
// keeps them; in the page, the theme's style sheet outweighs them.

import { Download } from "lucide-preact";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { download } from "../playground/share.ts";
import { ask, useAnswer } from "./ask.ts";
import { Empty } from "./Empty.tsx";
import { type Box, type Drawing, FONT_SIZE, LINE_HEIGHT, PADDING } from "./layout.ts";
import { choose, chosen } from "./pointing.ts";

export const ControlFlow = (): JSX.Element => <FlowGraph ofData={false} />;
export const DataFlow = (): JSX.Element => <FlowGraph ofData />;

function FlowGraph({ ofData }: { ofData: boolean }): JSX.Element {
  const [spot, svg] = [chosen.value, useRef<SVGSVGElement>(null)];
  const answer = useAnswer(
    async (run) => {
      const line = spot?.side === "input" ? (await ask("counterparts", run, spot.line, false))[0] : spot?.line;
      const [graph, { layOut }] = await Promise.all([ask("graph", run, line ?? 0, ofData), import("./dagre.ts")]);
      return graph && { ...graph, ...layOut(graph), line };
    },
    [spot],
  );
  const drawing = answer.value;
  if (!drawing?.boxes.length) {
    const limit = drawing?.exceededLimit;
    return (
      <Empty answer={answer}>
        {limit
          ? `The graph of ${drawing.title} has more than ${limit} nodes, which is too many to draw.`
          : "There is no result with a function to draw."}
      </Empty>
    );
  }

  const { title, width, height, boxes, line = 0 } = drawing;
  const name = `${ofData ? "Data" : "Control"} flow of ${title}`;
  const current = boxes.findLast((box) => box.lines.includes(line));
  const save = (): void => download("graph.svg", new XMLSerializer().serializeToString(svg.current as Node));
  return (
    <div class="graph">
      <div class="account">
        <p>
          {name}
          <button type="button" onClick={save}>
            <Download /> Export SVG
          </button>
        </p>
      </div>
      <div class="canvas">
        <svg
          ref={svg}
          aria-label={name}
          {...{ width, height }}
          viewBox={`0 0 ${width} ${height}`}
          font-family="monospace"
          font-size={FONT_SIZE}
        >
          <title>{name}</title>
          <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto">
            <path d="M0 0L8 4L0 8z" fill="#5d6479" />
          </marker>
          <rect class="ground" {...{ width, height }} fill="#ffffff" />
          {drawing.arrows.map(Arrow)}
          {boxes.map((box, index) => (
            <GraphNode key={index} box={box} isCurrent={box === current} />
          ))}
        </svg>
      </div>
    </div>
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

function GraphNode({
  box: { x, y, width, height, text, lines },
  isCurrent,
}: {
  box: Box;
  isCurrent: boolean;
}): JSX.Element {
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
