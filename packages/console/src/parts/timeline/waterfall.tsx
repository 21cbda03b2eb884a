import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { elapsedMs } from "../../history/bars.ts";
import { type DeliveryRow, rowToOpen } from "../../history/deliveries.ts";
import { deliveryState, deliveryTitle, rowNote } from "../../history/run-wording.ts";
import { lengthOf, type TimeAxis, timeAxis } from "../../history/time-axis.ts";
import { durationText } from "../../text/wording.ts";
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
  const bars = rows.flatMap((row) => row.bars);
  const longestCallMs = bars
    .filter(({ kind }) => kind === "attempt")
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

function Row({ run, row: { delivery, bars }, axis, nowMs, startsOpen }: RowProps): VNode {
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
          {(via === "replay" || via === "resend") && <span class="via">{via}</span>}{" "}
          <span class="dim second">{home}</span>
        </span>{" "}
        <span class="outcome">
          <Pill state={deliveryState(delivery)} />{" "}
          <span class="dim second">{rowNote(delivery, nowMs)}</span>
        </span>{" "}
        <Track bars={bars} axis={axis} />
        <span class="elapsed dim">{isTimed && durationText(elapsedMs(bars))}</span>
      </button>
      {isOpen && <DeliveryDetails run={run} delivery={delivery} nowMs={nowMs} />}
    </li>
  );
}
