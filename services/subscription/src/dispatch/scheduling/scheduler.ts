import type { AckAction, InFlightMessage } from "@millrace/store";
import type { Permit } from "../guard/delivery-guard.ts";

/**
 * Makes one attempt on a message, under a permit that is current. An attempt that calls nobody uses
 * `refundRate`, so that it does not count towards `rateLimit`.
 */
export type RunAttempt = (permit: Permit, refundRate?: () => void) => Promise<AckAction>;

/** Decides how many of a consumer's messages to pull, and when each is attempted. */
export interface Scheduler {
  /** As `MessageHandler.room`. */
  room(inFlight: number): number | "closed";
  /** `leaseTerm` is the term in which the message arrived, which may be before the permit's. */
  schedule(
    message: InFlightMessage,
    permit: Permit,
    leaseTerm: number,
    run: RunAttempt,
  ): Promise<AckAction>;
  onRedelivery?(position: number): void;
}
