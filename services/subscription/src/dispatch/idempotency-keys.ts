import { createHash } from "node:crypto";
import { type Delivered, originOf, type Store } from "@millrace/store";

export type Keyed = Pick<Delivered, "sequence" | "storedAtMs" | "headers">;

/**
 * Names each delivery from one stream to one subscription. The event's id cannot, since equal ids
 * are separate events.
 *
 * An event from outside is named by its sequence, and by the time that it was stored, because a
 * server that has lost writes gives their sequences to new events. One that Millrace has passed on
 * is named by the delivery that it came from, so that it keeps its name if it is stored twice.
 */
export function deliveryKeys(
  { resources: { upgradedAtMs } }: Store,
  subscriptionUid: string,
  stream: string,
): (message: Keyed) => string {
  const prefix = digestOf(`${subscriptionUid}.${stream}`).slice(0, 20);
  return ({ sequence, storedAtMs, headers }) => {
    const origin = headers && originOf(headers);
    if (origin) return digestOf(`${prefix} ${origin}`).slice(0, 28);
    // A subscriber may have seen this event under the key that the first release gave it.
    if (storedAtMs <= upgradedAtMs) return `${prefix}-${sequence}`;
    return `${prefix}-${sequence}-${storedAtMs.toString(36)}`;
  };
}

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("base64url");
}
