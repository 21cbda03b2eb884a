import type { Traffic, TrafficPoint } from "@millrace/api";
import type { VNode } from "preact";
import { summaryOf } from "../history/traffic-summary.ts";
import {
  counted,
  durationText,
  formatShortCount,
  fullSentence,
  rateText,
} from "../text/wording.ts";

const HEIGHT = 40;
/** One failure among thousands of calls must still show. */
const LEAST_HEIGHT = 1.5;

/** A step's recent attempts, as two column charts on one time axis. */
export function TrafficChart({ traffic }: { traffic: Traffic }): VNode {
  if (traffic.off !== undefined) return <p class="dim">{fullSentence(traffic.off)}</p>;
  const { spanMs, attempts, failures, peakPerSecond, meanMs, longestMs } = summaryOf(traffic);
  const span = durationText(spanMs);
  if (attempts === 0) return <p class="dim">It has made no call in the last {span}.</p>;

  return (
    <section class="traffic" aria-label={`Calls in the last ${span}`}>
      <p class="spread">
        <span>
          <b>{formatShortCount(attempts)}</b> {attempts === 1 ? "call" : "calls"},{" "}
          <b class={failures > 0 ? "bad" : undefined}>{formatShortCount(failures)}</b> failed
        </span>
        <span>
          peak <b>{peakPerSecond < 0.1 ? "<0.1" : rateText(peakPerSecond)}</b>/s
        </span>
      </p>
      <Columns
        name="calls"
        points={traffic.points}
        valuesOf={(point) => [point.attempts, point.failures]}
        textOf={(point) => `${counted(point.attempts, "call")}, ${point.failures} failed`}
      />
      <p class="spread">
        <span>
          <b>{durationText(meanMs)}</b> on average
        </span>
        <span>
          longest <b>{durationText(longestMs)}</b>
        </span>
      </p>
      <Columns
        name="times"
        points={traffic.points}
        valuesOf={(point) => [point.longestMs, point.meanMs]}
        textOf={(point) =>
          `mean ${durationText(point.meanMs)}, longest ${durationText(point.longestMs)}`
        }
      />
      <p class="spread" aria-hidden="true">
        <span>{span} ago</span>
        <span>now</span>
      </p>
    </section>
  );
}

interface ColumnsProps {
  readonly name: string;
  readonly points: readonly TrafficPoint[];
  /** A column's height, and the height of the part that is drawn in front of it. */
  readonly valuesOf: (point: TrafficPoint) => [whole: number, part: number];
  readonly textOf: (point: TrafficPoint) => string;
}

function Columns({ name, points, valuesOf, textOf }: ColumnsProps): VNode {
  const highest = Math.max(...points.map((point) => valuesOf(point)[0]));
  const column = (index: number, value: number, look: string): VNode => {
    const height = value === 0 ? 0 : Math.max((value / highest) * HEIGHT, LEAST_HEIGHT);
    return <rect class={look} x={index + 0.1} y={HEIGHT - height} width={0.8} height={height} />;
  };
  return (
    <svg
      class={name}
      viewBox={`0 0 ${points.length} ${HEIGHT}`}
      preserveAspectRatio="none"
      aria-hidden="true"
    >
      {points.map((point, index) => {
        const [whole, part] = valuesOf(point);
        return (
          <g>
            <title>{`${new Date(point.time).toLocaleTimeString()}: ${textOf(point)}`}</title>
            {column(index, whole, "total")}
            {column(index, part, "part")}
          </g>
        );
      })}
    </svg>
  );
}
