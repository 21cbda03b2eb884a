import { hash } from "node:crypto";
import type { HeaderList } from "@millrace/events";
import type { Resources } from "../kv/resources.ts";
import { originOf } from "./envelope.ts";

/** The parts of a stored message that its key is made from. */
export interface Keyed {
  readonly sequence: number;
  readonly storedAtMs: number;
  readonly headers: HeaderList | undefined;
}

/**
 * Makes the key of each delivery from one stream to one Subscription. The event's id would not do
 * as a key, since two events with the same id are both delivered.
 *
 * An event from a producer gets its key from its sequence and the time that it was stored. The time
 * is needed because a server that has lost writes gives their sequences to new events.
 *
 * An event that Millrace has passed on, such as a reply, gets its key from the delivery that it
 * came from. If a crash stores it twice, both copies then have the same key.
 */
export function idempotencyKeys(
  { resources: { upgradedAtMs } }: { readonly resources: Resources },
  subscriptionUid: string,
  stream: string,
): (message: Keyed) => string {
  const prefix = prefixOf(subscriptionUid, stream);
  return ({ sequence, storedAtMs, headers }) => {
    const origin = headers && originOf(headers);
    if (origin) return keyFrom(prefix, origin);
    // A subscriber may have seen this event under the key that the first release gave it.
    if (storedAtMs <= upgradedAtMs) return `${prefix}-${sequence}`;
    return `${prefix}-${sequence}-${storedAtMs.toString(36)}`;
  };
}

/** The key that a delivery gets, or would get, for an event that is passed on under this id. */
export function keyOfPassedOn(subscriptionUid: string, stream: string, origin: string): string {
  return keyFrom(prefixOf(subscriptionUid, stream), origin);
}

function prefixOf(subscriptionUid: string, stream: string): string {
  return digestOf(`${subscriptionUid}.${stream}`).slice(0, 20);
}

function keyFrom(prefix: string, origin: string): string {
  return digestOf(`${prefix} ${origin}`).slice(0, 28);
}

function digestOf(text: string): string {
  return hash("sha256", text, "base64url");
}
