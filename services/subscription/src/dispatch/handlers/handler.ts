import type { CloudEvent } from "@millrace/events";
import type { Obstacle } from "@millrace/model";
import type { Delivered } from "@millrace/store";
import type { Permit } from "../guard/delivery-guard.ts";
import type { AckAction } from "../consumer-loop.ts";

/** What is to be done with each of a consumer's events. */
export interface Job {
  /** What it is waiting for, that a user must mend. */
  readonly obstacle?: Obstacle;
  /** Whether it is not for this consumer at all. */
  skips?(message: Delivered, permit: Permit): boolean;
  /** Under `ordered`, the events of one line are worked on one at a time. */
  queueKeyOf(message: Delivered): string | Promise<string>;
  run(message: Delivered, attempt: number, permit: Permit): Promise<AckAction>;
}

/** Events with no key, and messages that are no event, share one line. */
export function partitionOf(event: CloudEvent | undefined): string {
  return `key ${event?.attributes.get("partitionkey") ?? ""}`;
}
