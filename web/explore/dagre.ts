import { Graph as Layout, layout } from "@dagrejs/dagre";
import type { Graph } from "../engine/protocol.ts";
import { type Drawing, FONT_SIZE, LINE_HEIGHT, PADDING } from "./drawing.ts";

type Point = { x: number; y: number };

/** In any monospace font, near enough. */
const widthOf = (text: string): number => text.length * FONT_SIZE * 0.602;

/** A curve that starts and ends on the points, and passes near those between. */
function curve(points: Point[]): string {
  const segments = points.slice(1).map(({ x, y }, index) => {
    const next = points[index + 2];
    if (!next) return `L${x} ${y}`;
    return index + 3 === points.length
      ? `Q${x} ${y} ${next.x} ${next.y}`
      : `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return `M${points[0]?.x} ${points[0]?.y}${segments.slice(0, Math.max(1, points.length - 2)).join("")}`;
}

export function layOut({ nodes, edges }: Graph): Drawing {
  const graph = new Layout({ multigraph: true }).setGraph({ nodesep: 20, ranksep: 26, marginx: 14, marginy: 14 });
  nodes.forEach(({ text }, index) => {
    graph.setNode(`${index}`, {
      width: Math.max(...text.map(widthOf)) + 2 * PADDING,
      height: text.length * LINE_HEIGHT + 2 * PADDING,
    });
  });
  edges.forEach(({ from, to, label }, index) => {
    graph.setEdge(`${from}`, `${to}`, label ? { width: widthOf(label), height: LINE_HEIGHT } : {}, `${index}`);
  });
  if (nodes.length > 0) layout(graph);
  const boxes = nodes.map((node, index) => {
    const { x, y, width, height } = graph.node(`${index}`);
    return { ...node, x: x - width / 2, y: y - height / 2, width, height };
  });
  const arrows = edges.map(({ from, to, label, isNesting }, index) => {
    const { points, x = 0, y = 0 } = graph.edge(`${from}`, `${to}`, `${index}`);
    return { path: curve(points), label, x, y, isNesting };
  });
  return { width: graph.graph().width ?? 0, height: graph.graph().height ?? 0, boxes, arrows };
}
