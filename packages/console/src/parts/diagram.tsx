import type { GraphStep } from "@millrace/api";
import {
  type Destination,
  describeDestination,
  equalJson,
  type ResourceName,
} from "@millrace/model";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { NO_TREND, type Trend } from "../health/trend.ts";
import { stateOf } from "../health/troubles.ts";
import { hrefOf } from "../navigation/hash-route.ts";
import { destinationText, formatShortCount, rateText, titleOf } from "../text/wording.ts";
import { BreakAtSlashes, Pill } from "./basics.tsx";
import { type Box, draw, type Edge } from "./diagram-layout.ts";
import { StepOutline } from "./step-outline.tsx";

/** The id of the entry's box. It cannot clash with a step, as no resource's name has a space. */
export const ENTRY = "the entry";

/** The heights are those that the style sheet gives a box whose name fits one line. */
const STEP_SIZE = { width: 192, height: 118 };
const ENTRY_SIZE = { width: 100, height: 60 };
const REPLY_SIZE = { width: 132, height: 60 };

interface DiagramProps {
  readonly of: ResourceName;
  /** What the first box is called. */
  readonly entry: string;
  /** The steps to draw, each after the one that feeds it. */
  readonly steps: readonly GraphStep[];
  readonly trends: ReadonlyMap<string, Trend>;
  readonly chosen: string | undefined;
}

export function Diagram({ of, entry, steps, trends, chosen }: DiagramProps): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => setRoom(frame.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (frame.current) observer.observe(frame.current);
    measure();
    return () => observer.disconnect();
  }, []);

  // Heights are measured after rendering, since only the browser knows how many lines a name takes.
  // A height never changes a width, so the measuring does not loop.
  const [heights, setHeights] = useState<Readonly<Record<string, number>>>({});
  useLayoutEffect(() => {
    const slots = [...(frame.current?.querySelectorAll<HTMLElement>(".slot") ?? [])];
    const measured = Object.fromEntries(
      slots.map((slot) => [slot.dataset.id ?? "", slot.offsetHeight]),
    );
    if (!equalJson(measured, heights)) setHeights(measured);
  });
  const sized = (id: string, { width, height }: Omit<Box, "id">): Box => ({
    id,
    width,
    height: heights[id] ?? height,
  });

  const boxes: Box[] = [{ id: ENTRY, ...ENTRY_SIZE }];
  const edges: Edge[] = [];
  const nodes = new Map<string, VNode>();
  const rate = trends.get(ENTRY)?.rate;
  nodes.set(
    ENTRY,
    <div class="node end">
      <span class="dim">{entry}</span>
      <strong>{rate === undefined ? "–" : `${rateText(rate)}/s`}</strong>
    </div>,
  );
  for (const step of steps) {
    const id = step.name.name;
    const feeder = step.stage && steps.find(({ stage }) => stage?.feeds === step.stage?.channel);
    boxes.push(sized(id, STEP_SIZE));
    // Nothing new enters the first of a Sequence's former steps.
    if (feeder ?? !step.stage?.former) edges.push([feeder?.name.name ?? ENTRY, id]);
    const trend = trends.get(id) ?? NO_TREND;
    nodes.set(id, <StepNode of={of} step={step} trend={trend} isChosen={id === chosen} />);
    if (step.reply === undefined) continue;
    boxes.push(sized(`${id} reply`, REPLY_SIZE));
    edges.push([id, `${id} reply`]);
    nodes.set(`${id} reply`, <ReplyNode reply={step.reply} />);
  }

  const shape = JSON.stringify([boxes, edges, room]);
  const { width, height, ...drawing } = useMemo(() => draw(boxes, edges, room), [shape]);
  return (
    <div class="diagram" ref={frame}>
      {room > 0 && (
        <div class="sheet" style={{ width: `${width}px`, height: `${height}px` }}>
          <svg width={width} height={height} aria-hidden="true">
            <marker id="arrow" markerWidth="6" markerHeight="6" refX="5" refY="3" orient="auto">
              <path d="M1 0.5L5 3L1 5.5" />
            </marker>
            {drawing.paths.map((path) => (
              <path d={path} marker-end="url(#arrow)" />
            ))}
          </svg>
          {drawing.boxes.map((box) => (
            <div
              key={box.id}
              class="slot"
              data-id={box.id}
              style={{
                left: `${box.x}px`,
                top: `${box.y}px`,
                width: `${box.width}px`,
              }}
            >
              {nodes.get(box.id)}
            </div>
          ))}
        </div>
      )}
    </div>
  );
}

interface StepNodeProps {
  readonly of: ResourceName;
  readonly step: GraphStep;
  readonly trend: Trend;
  readonly isChosen: boolean;
}

function StepNode({ of, step, trend, isChosen }: StepNodeProps): VNode {
  const { backlog, scheduled, deadLetters, listensFor } = step;
  const state = stateOf(step, trend);
  const calls = listensFor ? "" : describeDestination(step.subscriber);
  const [role, label] = titleOf(step);
  return (
    <a
      class={`node step ${state.tone}${step.stage?.former ? " former" : ""}`}
      href={hrefOf({ view: "graph", of, step: step.name.name })}
      aria-current={isChosen ? "true" : undefined}
      title={calls ? `Calls ${calls}` : undefined}
    >
      <span class="top">
        <span class="dim">{role} </span>
        <Pill state={state} />
      </span>
      <strong>
        {" "}
        <BreakAtSlashes text={label} />{" "}
      </strong>
      <StepOutline step={step} />
      <span class="figures">
        {scheduled === undefined ? (
          <span>
            <b>{rateText(trend.rate)}</b> {(step.task ?? listensFor) ? "events/s" : "calls/s"}{" "}
          </span>
        ) : (
          <span>
            <b class={scheduled > 0 ? "calm" : undefined}>{formatShortCount(scheduled)}</b>{" "}
            scheduled{" "}
          </span>
        )}
        <span>
          <b class={backlog > 0 && state.tone !== "good" ? "warn" : undefined}>
            {formatShortCount(backlog)}
          </b>{" "}
          waiting{" "}
        </span>
        <span>
          <b class={deadLetters > 0 ? "bad" : undefined}>{formatShortCount(deadLetters)}</b> dead
        </span>
      </span>
    </a>
  );
}

function ReplyNode({ reply }: { reply: Destination }): VNode {
  return (
    <div class="node end" title={describeDestination(reply)}>
      <span class="dim">Replies to</span>
      <strong>
        <BreakAtSlashes text={destinationText(reply)} />
      </strong>
    </div>
  );
}
