import { createHash } from "node:crypto";
import { type Delivered, originOf } from "@millrace/store";

export type Keyed = Pick<Delivered, "sequence" | "headers">;

/**
 * Names each delivery from one stream to one subscription. The event's id cannot, since equal ids
 * are separate events.
 *
 * An event from outside is named by its sequence. One that Millrace has passed on is named by the
 * delivery that it came from, so that it keeps its name if it is stored twice.
 */
export function deliveryKeys(subscriptionUid: string, stream: string): (message: Keyed) => string {
  const prefix = digestOf(`${subscriptionUid}.${stream}`).slice(0, 20);
  return ({ sequence, headers }) => {
    const origin = headers && originOf(headers);
    return origin ? digestOf(`${prefix} ${origin}`).slice(0, 28) : `${prefix}-${sequence}`;
  };
}

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("base64url");
}
