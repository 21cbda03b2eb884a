import { Graph, layout, type Point } from "@dagrejs/dagre";

export interface Box {
  readonly id: string;
  readonly width: number;
  readonly height: number;
}

export type Edge = readonly [from: string, to: string];

/** `x` and `y` are its top left corner. */
interface PositionedBox extends Box, Point {}

export interface Drawing {
  readonly width: number;
  readonly height: number;
  readonly boxes: readonly PositionedBox[];
  /** As SVG paths. */
  readonly paths: readonly string[];
}

const GAP = 16;
const RANK_GAP = 32;
const INDENT = 26;

/**
 * Lays out a graph within the width `room`: left to right if that fits, else top to bottom, and
 * otherwise as an indented outline, which fits any phone.
 */
export function draw(boxes: readonly Box[], edges: readonly Edge[], room: number): Drawing {
  for (const direction of ["LR", "TB"] as const) {
    const drawing = layered(boxes, edges, direction);
    if (drawing.width <= room) return drawing;
  }
  return outline(boxes, edges, room);
}

function layered(boxes: readonly Box[], edges: readonly Edge[], rankdir: "LR" | "TB"): Drawing {
  const graph = new Graph();
  graph.setGraph({ rankdir, nodesep: GAP, ranksep: RANK_GAP });
  for (const { id, width, height } of boxes) graph.setNode(id, { width, height });
  for (const [from, to] of edges) graph.setEdge(from, to, {});
  // Reordering would save no crossing in a tree, and would shuffle the branches.
  layout(graph, { disableOptimalOrderHeuristic: true });

  const placed = new Map(
    boxes.map((box) => {
      const { x, y } = graph.node(box.id) as Point;
      return [box.id, { ...box, x: x - box.width / 2, y: y - box.height / 2 }];
    }),
  );
  return assemble(placed, edges, rankdir === "LR" ? across : down);
}

function outline(boxes: readonly Box[], edges: readonly Edge[], room: number): Drawing {
  const placed = new Map<string, PositionedBox>();
  let y = 0;
  for (const box of boxes) {
    const parents = edges.flatMap(([from, to]) => (to === box.id ? (placed.get(from) ?? []) : []));
    const x = Math.min(Math.max(0, ...parents.map((parent) => parent.x + INDENT)), 3 * INDENT);
    placed.set(box.id, { ...box, x, y, width: room - x });
    y += box.height + GAP;
  }
  return assemble(placed, edges, (from, to) => (to.x > from.x ? elbow(from, to) : down(from, to)));
}

function assemble(
  placed: ReadonlyMap<string, PositionedBox>,
  edges: readonly Edge[],
  connect: (from: PositionedBox, to: PositionedBox) => string,
): Drawing {
  const boxes = [...placed.values()];
  return {
    boxes,
    width: Math.max(0, ...boxes.map(({ x, width }) => x + width)),
    height: Math.max(0, ...boxes.map(({ y, height }) => y + height)),
    paths: edges.flatMap(([fromId, toId]) => {
      const [from, to] = [placed.get(fromId), placed.get(toId)];
      return from && to ? connect(from, to) : [];
    }),
  };
}

function across(from: PositionedBox, to: PositionedBox): string {
  const [y1, y2] = [from.y + from.height / 2, to.y + to.height / 2];
  return `M${from.x + from.width} ${y1}H${to.x - RANK_GAP / 2}V${y2}H${to.x}`;
}

function down(from: PositionedBox, to: PositionedBox): string {
  const [x1, x2] = [from.x + from.width / 2, to.x + to.width / 2];
  const bottom = from.y + from.height;
  return `M${x1} ${bottom}V${Math.max(to.y - RANK_GAP / 2, bottom)}H${x2}V${to.y}`;
}

function elbow(from: PositionedBox, to: PositionedBox): string {
  return `M${from.x + 10} ${from.y + from.height}V${to.y + to.height / 2}H${to.x}`;
}
