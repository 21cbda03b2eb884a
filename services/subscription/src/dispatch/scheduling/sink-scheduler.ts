import { DEFAULT_CONCURRENCY } from "@millrace/store";
import type { DeliveryGuard } from "../guard/delivery-guard.ts";
import type { Scheduler } from "./scheduler.ts";

/** Flow control does not apply to a dead-letter sink, so each letter is attempted at once. */
export function sinkScheduler(guard: DeliveryGuard): Scheduler {
  return {
    room: (inFlight) =>
      guard.lastSeen?.action.deadLetterSink ? DEFAULT_CONCURRENCY - inFlight : 0,
    schedule: (_message, permit, _leaseTerm, run) => run(permit),
  };
}
