/** What a run's records say about it. Nothing here reads or waits. */

import type { DeliveryReport, RunState } from "@millrace/api";
import type {
  HistoryRecord,
  Position,
  RecordedReader,
  Retry,
  StoredMessage,
} from "@millrace/store";

/** One stored event of a run, at one reader. */
export interface Delivery {
  readonly reader: RecordedReader;
  readonly sequence: number;
  readonly storedAtMs: number;
  /** In the order of their times. */
  readonly records: readonly HistoryRecord[];
  readonly state: DeliveryReport["state"];
  readonly retry?: Retry;
  /** If the step has stored the event for itself again: the sequence at which it first came. */
  readonly firstSequence?: number;
  /** While it is `scheduled`: the event as it is stored for its wait. */
  readonly scheduled?: StoredMessage;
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
      [
        each.reader.uid,
        each.sequence,
        each.timeMs,
        each.number,
        each.outcome,
        each.particulars?.call,
      ].join(),
      each,
    ]),
  );
  return [...distinct.values()].sort((a, b) => a.timeMs - b.timeMs || a.number - b.number);
}

const ENDS: Partial<Record<HistoryRecord["outcome"], Delivery["state"]>> = {
  delivered: "delivered",
  skipped: "skipped",
  stopped: "stopped",
  dead: "dead",
  undone: "undone",
  // What became of these is known only from the delivery that follows, or from the scheduled event.
  scheduled: "finished",
  continued: "finished",
};

/** The record of how a delivery ended. One about a single call of several says nothing of that. */
function lastRecordOf(records: readonly HistoryRecord[]): HistoryRecord | undefined {
  return records.findLast(({ outcome, particulars }) => ENDS[outcome] && !particulars?.call);
}

/** How a delivery ended, if its records say so. */
export function endOf(records: readonly HistoryRecord[]): Delivery["state"] | undefined {
  const last = lastRecordOf(records);
  return last && ENDS[last.outcome];
}

/** The record with which a delivery's step has put the rest of its work off, if it has. */
export function deferralOf({ state, records }: Delivery): HistoryRecord | undefined {
  const last = state === "finished" ? lastRecordOf(records) : undefined;
  return last?.outcome === "scheduled" || last?.outcome === "continued" ? last : undefined;
}

/** A step that stores an event for itself again makes several deliveries, which people see as one. */
export function joinContinuations(deliveries: readonly Delivery[]): Delivery[] {
  const joined: Delivery[] = [];
  for (const delivery of deliveries) {
    const index = joined.findIndex((earlier) => isContinuedBy(earlier, delivery));
    const earlier = joined[index];
    if (earlier === undefined) joined.push(delivery);
    else {
      const { storedAtMs, sequence, firstSequence = sequence } = earlier;
      const records = [...earlier.records, ...delivery.records];
      joined[index] = { ...delivery, storedAtMs, firstSequence, records };
    }
  }
  return joined;
}

function isContinuedBy(earlier: Delivery, later: Delivery): boolean {
  const deferral = earlier.reader.uid === later.reader.uid ? deferralOf(earlier) : undefined;
  if (deferral?.outcome !== "scheduled") return deferral?.outputs[0]?.sequence === later.sequence;
  return later.records.some(({ outcome }) => outcome === "woken");
}

/** The id of the dead letter that a delivery ended in. */
export function letterOf({ records, state }: Delivery): number | undefined {
  const isDead = state === "dead" || state === "undone";
  return isDead ? lastRecordOf(records)?.particulars?.letter : undefined;
}

export function hasRecordOfLetter(
  { records }: Trace,
  outcome: "replayed" | "undoing" | "taken",
  letter: number | undefined,
): boolean {
  return records.some((each) => each.outcome === outcome && each.particulars?.letter === letter);
}

export function isUnfinished({ state }: Delivery): boolean {
  return ["waiting", "inProgress", "retrying", "scheduled"].includes(state);
}

export function runStateOf(trace: Trace): RunState {
  const { deliveries } = trace;
  if (deliveries.some(isUnfinished)) return "running";
  const isOpen = (letter: number | undefined): boolean =>
    !hasRecordOfLetter(trace, "replayed", letter) && !hasRecordOfLetter(trace, "undoing", letter);
  const isDead = (delivery: Delivery): boolean =>
    delivery.state === "dead" && isOpen(letterOf(delivery));
  const isDeadUndo = ({ outcome, particulars }: HistoryRecord): boolean =>
    outcome === "dead" && particulars?.call !== undefined && isOpen(particulars.letter);
  if (deliveries.some(isDead) || trace.records.some(isDeadUndo)) return "dead";

  // A step that stopped the flow, or was undone, is made good by a later delivery, as after a resend.
  const latest = new Map(
    deliveries.filter((each) => !isOnlyUndo(each)).map((each) => [each.reader.uid, each]),
  );
  const states = [...latest.values()].map(({ state }) => state);
  return states.find((state) => state === "undone" || state === "stopped") ?? "done";
}

/** Whether a delivery is the replay of one undo, which does not take its run any further. */
function isOnlyUndo({ state, records }: Delivery): boolean {
  return (
    state === "delivered" &&
    records.some(({ particulars }) => particulars?.call?.startsWith("undo "))
  );
}
