import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { elapsedMs } from "../../history/bars.ts";
import { type DeliveryRow, rowToOpen } from "../../history/deliveries.ts";
import type { Lanes } from "../../history/lanes.ts";
import { attemptState, deliveryState, deliveryTitle, rowNote } from "../../history/run-wording.ts";
import { lengthOf, type TimeAxis, timeAxis } from "../../history/time-axis.ts";
import { durationText, formatCount } from "../../text/wording.ts";
import { Pill } from "../basics.tsx";
import { DeliveryDetails } from "./delivery-details.tsx";
import { Legend, Ruler, Track } from "./track.tsx";

interface WaterfallProps {
  readonly run: string;
  readonly rows: readonly DeliveryRow[];
  readonly nowMs: number;
}

/** A row for each delivery, on one time axis. Each row opens to show its details. */
export function Waterfall({ run, rows, nowMs }: WaterfallProps): VNode {
  const bars = rows.flatMap((row) => [
    ...row.bars,
    ...row.lanes.shown.flatMap((lane) => lane.bars),
  ]);
  const longestCallMs = bars
    .filter(({ kind }) => kind === "attempt" || kind === "calls")
    .reduce((longest, bar) => Math.max(longest, lengthOf(bar)), 0);
  const axis = timeAxis(bars, longestCallMs);
  // This is decided once, so that no row opens by itself while the user reads another.
  const [openKey] = useState(() => rowToOpen(rows)?.key);

  return (
    <div class="waterfall">
      <Ruler axis={axis} />
      <ol aria-label="Deliveries">
        {rows.map((row) => (
          <Row
            key={row.key}
            run={run}
            row={row}
            axis={axis}
            nowMs={nowMs}
            startsOpen={row.key === openKey}
          />
        ))}
      </ol>
      <Legend bars={bars} axis={axis} />
    </div>
  );
}

interface RowProps extends Omit<WaterfallProps, "rows"> {
  readonly row: DeliveryRow;
  readonly axis: TimeAxis;
  readonly startsOpen: boolean;
}

function Row({ run, row, axis, nowMs, startsOpen }: RowProps): VNode {
  const { delivery, bars, lanes } = row;
  const [isOpen, setOpen] = useState(startsOpen);
  const [name, home] = deliveryTitle(delivery);
  const { via } = delivery;
  const isTimed = bars.some(({ kind }) => kind !== "instant");
  return (
    <li>
      <button
        type="button"
        class="delivery"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <span class="title">
          <strong>{name}</strong>{" "}
          {(via === "replay" || via === "resend" || via === "undo") && (
            <span class="via">{via}</span>
          )}{" "}
          <span class="dim second">{home}</span>
        </span>{" "}
        <span class="outcome">
          <Pill state={deliveryState(delivery)} />{" "}
          <span class="dim second">{rowNote(delivery, nowMs)}</span>
        </span>{" "}
        <Track bars={bars} axis={axis} />
        <span class="elapsed dim">{isTimed && durationText(elapsedMs(bars))}</span>
      </button>
      {lanes.shown.length > 0 && <CallLanes lanes={lanes} axis={axis} of={name} />}
      {isOpen && <DeliveryDetails run={run} row={row} nowMs={nowMs} />}
    </li>
  );
}

function CallLanes({ lanes, axis, of }: { lanes: Lanes; axis: TimeAxis; of: string }): VNode {
  return (
    <ol class="lanes" aria-label={`Calls of ${of}`}>
      {lanes.shown.map(({ call, last, bars }) => {
        const { tone, label } = attemptState(last);
        return (
          <li key={call} class="lane">
            <span class="title">{call}</span>{" "}
            <span class={`outcome ${tone === "bad" ? "bad" : "dim"}`}>{label}</span>{" "}
            <Track bars={bars} axis={axis} />
            <span class="elapsed dim">{durationText(elapsedMs(bars))}</span>
          </li>
        );
      })}
      {lanes.omitted > 0 && <li class="more dim">and {formatCount(lanes.omitted)} more</li>}
    </ol>
  );
}
