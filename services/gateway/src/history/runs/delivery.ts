/** What a run's records say about it. Nothing here reads or waits. */

import type { DeliveryReport, RunState } from "@millrace/api";
import type { HistoryRecord, Position, RecordedReader, Retry } from "@millrace/store";

/** One stored event of a run, at one reader. */
export interface Delivery {
  readonly reader: RecordedReader;
  readonly sequence: number;
  readonly storedAtMs: number;
  /** In the order of their times. */
  readonly records: readonly HistoryRecord[];
  readonly state: DeliveryReport["state"];
  readonly retry?: Retry;
}

/** A run, as far as it is known. */
export interface Trace {
  readonly run: string;
  readonly records: readonly HistoryRecord[];
  /** In the order in which their events were stored. */
  readonly deliveries: readonly Delivery[];
}

export function keyOfPosition({ stream, sequence }: Position): string {
  return `${stream} ${sequence}`;
}

export function positionOf({ reader, sequence }: Pick<Delivery, "reader" | "sequence">): Position {
  return { stream: reader.stream, sequence };
}

/** Sorts records by time. A batch whose answer was lost is stored again, so this drops repeats. */
export function inOrder(records: readonly HistoryRecord[]): HistoryRecord[] {
  const distinct = new Map(
    records.map((each) => [
      [each.reader.uid, each.sequence, each.timeMs, each.number, each.outcome].join(),
      each,
    ]),
  );
  return [...distinct.values()].sort((a, b) => a.timeMs - b.timeMs || a.number - b.number);
}

/** How a delivery ended, if its records say so. */
export function endOf(records: readonly HistoryRecord[]): Delivery["state"] | undefined {
  for (const { outcome } of records.toReversed()) {
    if (["delivered", "skipped", "stopped", "dead"].includes(outcome)) {
      return outcome as Delivery["state"];
    }
  }
  return undefined;
}

/** The id of the dead letter that a delivery ended in. */
export function letterOf({ records, state }: Delivery): number | undefined {
  if (state !== "dead") return undefined;
  return records.findLast(({ outcome }) => outcome === "dead")?.particulars?.letter;
}

export function hasRecordOfLetter(
  { records }: Trace,
  outcome: "replayed" | "taken",
  letter: number | undefined,
): boolean {
  return records.some((each) => each.outcome === outcome && each.particulars?.letter === letter);
}

export function isUnfinished({ state }: Delivery): boolean {
  return state === "waiting" || state === "inProgress" || state === "retrying";
}

export function runStateOf(trace: Trace): RunState {
  const { deliveries } = trace;
  if (deliveries.some(isUnfinished)) return "running";
  const isDead = (delivery: Delivery): boolean =>
    delivery.state === "dead" && !hasRecordOfLetter(trace, "replayed", letterOf(delivery));
  if (deliveries.some(isDead)) return "dead";

  // A step that stopped the flow is made good by a later delivery to it, as after a resend.
  const latest = new Map(deliveries.map((delivery) => [delivery.reader.uid, delivery]));
  return [...latest.values()].some(({ state }) => state === "stopped") ? "stopped" : "done";
}
