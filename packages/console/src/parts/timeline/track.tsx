/* The drawn parts of a timeline. Screen readers skip them, since each row says the same in words. */

import type { VNode } from "preact";
import { type Bar, isUndo } from "../../history/bars.ts";
import { attemptState } from "../../history/run-wording.ts";
import { type Extent, lengthOf, type TimeAxis } from "../../history/time-axis.ts";
import { durationText } from "../../text/wording.ts";

interface TrackProps {
  readonly bars: readonly Bar[];
  readonly axis: TimeAxis;
}

/** The classes of each look that a bar can have, and what it means. */
const LOOKS = [
  ["wait", "Wait"],
  ["attempt good", "Success"],
  ["attempt bad", "Failure"],
  ["attempt plain", "Skipped or no reply"],
  ["attempt undo", "Undo"],
  ["held", "Scheduled"],
  ["due", "Until it is due"],
  ["calling", "In a call"],
  ["planned", "Until the next attempt"],
] as const;

function percent(share: number): string {
  return `${(share * 100).toFixed(3)}%`;
}

function styleOf({ left, width }: Extent): { left: string; width: string } {
  return { left: percent(left), width: percent(width) };
}

function lookOf(bar: Bar): string {
  if (bar.kind === "calls")
    return `attempt ${bar.hasFailure ? "bad" : bar.isUndo ? "undo" : "good"}`;
  if (bar.kind !== "attempt") return bar.kind;
  const { tone } = attemptState(bar.attempt);
  return `attempt ${tone === "good" && isUndo(bar.attempt) ? "undo" : tone}`;
}

function tooltipOf(bar: Bar): string | undefined {
  const length = durationText(lengthOf(bar));
  switch (bar.kind) {
    case "attempt":
      return `${attemptState(bar.attempt).label}, ${length}`;
    case "calls":
      return `${bar.isUndo ? "Undos" : "Calls"}, ${length}`;
    case "held":
      return `Scheduled for ${length}`;
    case "due":
      return `${length} until it is due`;
    case "wait":
      return `Waited ${length}`;
    case "calling":
      return `Unanswered after ${length}`;
    case "planned":
      return `${length} until the next attempt`;
    case "instant":
      return undefined;
  }
}

export function Track({ bars, axis }: TrackProps): VNode {
  return (
    <span class="track" aria-hidden="true">
      {axis.breaks.map((extent) => (
        <span class="break" style={styleOf(extent)} />
      ))}
      {axis.ticks.map(({ position }) => (
        <span class="gridline" style={{ left: percent(position) }} />
      ))}
      {bars.map((bar) => (
        <span
          class={`mark ${lookOf(bar)}`}
          style={styleOf(axis.extentOf(bar))}
          title={tooltipOf(bar)}
        >
          <span>{durationText(lengthOf(bar))}</span>
        </span>
      ))}
    </span>
  );
}

export function Ruler({ axis: { ticks } }: { axis: TimeAxis }): VNode {
  return (
    <div class="ruler" aria-hidden="true">
      <span class="ticks">
        {ticks.map(({ position, offsetMs }) => (
          <span style={{ left: percent(position) }}>
            {offsetMs === 0 ? "0" : durationText(offsetMs)}
          </span>
        ))}
      </span>
    </div>
  );
}

export function Legend({ bars, axis }: TrackProps): VNode {
  const used = new Set(bars.map(lookOf));
  return (
    <p class="legend" aria-hidden="true">
      {LOOKS.filter(([look]) => used.has(look)).map(([look, label]) => (
        <span>
          <span class={`mark ${look}`} />
          {label}
        </span>
      ))}
      {axis.breaks.length > 0 && (
        <span>
          <span class="break" />
          Drawn shorter than it is
        </span>
      )}
    </p>
  );
}
