import { createHash } from "node:crypto";

/**
 * Names each delivery from one stream to one subscription by its sequence. The event's id cannot,
 * since equal ids are separate events.
 */
export function deliveryKeys(
  subscriptionUid: string,
  stream: string,
): (sequence: number) => string {
  const digest = createHash("sha256").update(`${subscriptionUid}.${stream}`).digest("base64url");
  const prefix = digest.slice(0, 20);
  return (sequence) => `${prefix}-${sequence}`;
}
