import { ApiError } from "@millrace/api";
import type { Store } from "@millrace/store";

/**
 * Returns a check to make before destroying an event by its sequence. It throws if the connection to
 * NATS has broken since this call, as a server that has lost writes gives their sequences to new events.
 */
export function continuityCheck({ jetStream: { client } }: Store): () => void {
  const { epoch } = client;
  return () => {
    if (client.epoch !== epoch) throw new ApiError(503, "the connection to NATS broke; try again");
  };
}
