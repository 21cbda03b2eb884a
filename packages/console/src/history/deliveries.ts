import type { AttemptReport, DeliveryReport } from "@millrace/api";
import { type Bar, barsOf, isUndo, isUnfinished } from "./bars.ts";
import { type Lanes, lanesOf } from "./lanes.ts";

export interface DeliveryRow {
  /** Stays the same from poll to poll, although rows may be added above it. */
  readonly key: string;
  readonly delivery: DeliveryReport;
  readonly bars: readonly Bar[];
  readonly lanes: Lanes;
  /** This or a later step of its flow has undone the run, so the flow cannot go on from here. */
  readonly isUndone: boolean;
}

/** `restart` is a resend to the first step. `makeDue` and `timeOut` are retries of a scheduled event. */
export const VERBS = ["resend", "restart", "retry", "makeDue", "timeOut", "cancel"] as const;
export type Verb = (typeof VERBS)[number];

export function rowsOf(deliveries: readonly DeliveryReport[], nowMs: number): DeliveryRow[] {
  const seen = new Map<string, number>();
  const undoneAt = new Map<string, number>();
  const flowOf = ({ namespace, flow }: DeliveryReport): string => `${namespace} ${flow}`;
  for (const [index, delivery] of deliveries.entries()) {
    if (delivery.attempts.some(isUndo)) undoneAt.set(flowOf(delivery), index);
  }
  return deliveries.map((reported, index) => {
    const delivery = { ...reported, attempts: withLettersOfUndos(reported.attempts) };
    const { kind, namespace, subscription, stored } = delivery;
    const place = [kind, namespace, subscription, stored].join(" ");
    const earlier = seen.get(place) ?? 0;
    seen.set(place, earlier + 1);
    return {
      key: `${place} ${earlier}`,
      delivery,
      bars: barsOf(delivery, nowMs),
      lanes: lanesOf(delivery),
      isUndone: index <= (undoneAt.get(flowOf(delivery)) ?? -1),
    };
  });
}

/** A failed undo's dead letter is reported apart from its calls. This puts it on the last of them. */
function withLettersOfUndos(attempts: readonly AttemptReport[]): AttemptReport[] {
  const all = [...attempts];
  for (const letter of attempts.filter(({ deadLetter, number }) => deadLetter && number === 0)) {
    const last = all.findLast(({ call, outcome }) => call === letter.call && outcome === "failed");
    if (last === undefined) continue;
    all[all.indexOf(last)] = { ...last, deadLetter: letter.deadLetter };
    all.splice(all.indexOf(letter), 1);
  }
  return all;
}

/** The row that best says what became of the run. */
export function rowToOpen(rows: readonly DeliveryRow[]): DeliveryRow | undefined {
  return (
    rows.find(({ delivery }) => delivery.deadLetter?.state === "stored") ??
    rows.find(({ delivery }) => isUnfinished(delivery)) ??
    rows.at(-1)
  );
}

/** What can be done with a delivery's event, apart from acting on its dead letter. */
export function verbsFor(delivery: DeliveryReport, isUndone = false): Verb[] {
  const { state, target, eventJson, isPaused, schedule } = delivery;
  if (target === undefined) return [];
  switch (state) {
    case "waiting":
      return ["cancel"];
    case "retrying":
      return isPaused ? ["cancel"] : ["retry", "cancel"];
    case "scheduled":
      return [schedule?.awaits === undefined ? "makeDue" : "timeOut", "cancel"];
    case "undone":
      return ["restart"];
    case "inProgress":
    case "dead":
      return [];
    case "delivered":
    case "skipped":
    case "stopped":
    case "finished":
      return eventJson === undefined || isUndone ? [] : ["resend"];
  }
}
