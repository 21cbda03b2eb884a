import { createHash } from "node:crypto";

/** A position names a delivery. The event's id cannot: equal ids are separate events. */
export function deliveryKey(subscriptionUid: string, position: string): string {
  return createHash("sha256")
    .update(`${subscriptionUid}.${position}`)
    .digest("base64url")
    .slice(0, 22);
}
