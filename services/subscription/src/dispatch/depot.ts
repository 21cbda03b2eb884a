import type { Log } from "@millrace/runtime";
import type { Mesh, Receipts } from "@millrace/store";
import type { Courier } from "./courier.ts";

/** What all the deliveries of one replica share. */
export interface Depot extends Mesh {
  readonly courier: Courier;
  readonly receipts: Receipts;
  /** Set when each delivery is to be logged. */
  readonly deliveryLog: Log | undefined;
  /** Aborted when the time for a graceful stop has run out, and calls are broken off. */
  readonly cutOff: AbortSignal;
}
