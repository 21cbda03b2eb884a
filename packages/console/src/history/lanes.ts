import type { AttemptReport, DeliveryReport } from "@millrace/api";
import { type Bar, isFailure } from "./bars.ts";

/** One of a delivery's several calls, or one undo. It is drawn under the delivery's row. */
interface Lane {
  readonly call: string;
  readonly last: AttemptReport;
  readonly bars: readonly Bar[];
}

export interface Lanes {
  readonly shown: readonly Lane[];
  readonly omitted: number;
}

const LANES_SHOWN = 12;

/** In the order in which the calls began. Of too many, those that have failed are kept first. */
export function lanesOf({ attempts }: Pick<DeliveryReport, "attempts">): Lanes {
  const byCall = new Map<string, Lane>();
  for (const attempt of attempts) {
    const { call, time, durationMs } = attempt;
    if (call === undefined) continue;
    const startMs = Date.parse(time);
    const earlier = byCall.get(call)?.bars ?? [];
    const bar: Bar = { kind: "attempt", attempt, startMs, endMs: startMs + durationMs };
    byCall.set(call, { call, last: attempt, bars: [...earlier, bar] });
  }
  const all = [...byCall.values()];
  const failedFirst = all.toSorted((a, b) => Number(isFailure(b.last)) - Number(isFailure(a.last)));
  const kept = new Set(failedFirst.slice(0, LANES_SHOWN));
  return { shown: all.filter((lane) => kept.has(lane)), omitted: all.length - kept.size };
}
