import type { DeliveryReport } from "@millrace/api";
import { type Bar, barsOf, isUnfinished } from "./bars.ts";

export interface DeliveryRow {
  /** Stays the same from poll to poll, although rows may be added above it. */
  readonly key: string;
  readonly delivery: DeliveryReport;
  readonly bars: readonly Bar[];
}

export type Verb = "resend" | "retry" | "cancel";

export function rowsOf(deliveries: readonly DeliveryReport[], nowMs: number): DeliveryRow[] {
  const seen = new Map<string, number>();
  return deliveries.map((delivery) => {
    const { kind, namespace, subscription, stored } = delivery;
    const place = [kind, namespace, subscription, stored].join(" ");
    const earlier = seen.get(place) ?? 0;
    seen.set(place, earlier + 1);
    return { key: `${place} ${earlier}`, delivery, bars: barsOf(delivery, nowMs) };
  });
}

/** The row that best says what became of the run. */
export function rowToOpen(rows: readonly DeliveryRow[]): DeliveryRow | undefined {
  return (
    rows.find(({ delivery }) => delivery.deadLetter?.state === "stored") ??
    rows.find(({ delivery }) => isUnfinished(delivery)) ??
    rows.at(-1)
  );
}

/** What can be done with a delivery's event, apart from replaying its dead letter. */
export function verbsFor({ state, target, eventJson, isPaused }: DeliveryReport): Verb[] {
  if (target === undefined) return [];
  switch (state) {
    case "waiting":
      return ["cancel"];
    case "retrying":
      return isPaused ? ["cancel"] : ["retry", "cancel"];
    case "inProgress":
    case "dead":
      return [];
    case "delivered":
    case "skipped":
    case "stopped":
    case "finished":
      return eventJson === undefined ? [] : ["resend"];
  }
}
