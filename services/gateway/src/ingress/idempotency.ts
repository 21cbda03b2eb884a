import { hash } from "node:crypto";
import { ApiError } from "@millrace/api";
import { type HeaderList, isNamed } from "@millrace/events";

const LONGEST_KEY = 255;

/** A key that cannot be used is refused: ignoring it would let the producer's resends through. */
export function idempotencyKeyOf(headers: HeaderList): string | undefined {
  const named = headers.filter((header) => isNamed(header, "idempotency-key"));
  const key = named[0]?.[1];
  if (key === undefined) return undefined;
  if (named.length > 1) throw new ApiError(400, "send one Idempotency-Key, not several");
  if (key === "") throw new ApiError(400, "Idempotency-Key is empty; give a key or leave it out");
  if (key.length > LONGEST_KEY) {
    const excess = `${key.length} characters, over the limit of ${LONGEST_KEY}`;
    throw new ApiError(400, `Idempotency-Key has ${excess}`);
  }
  if (!/^[ -~]+$/.test(key)) throw new ApiError(400, "Idempotency-Key must be printable ASCII");
  return key;
}

/**
 * Returns the message id, by which JetStream drops a resend, for each position in a request. One
 * stream shares its ids among all its addresses, hops and replays. The producer's key is therefore
 * hashed with the subject, so that it cannot collide with any of those. A token that is the `owner`
 * of its keys is hashed too, so that one producer cannot make another's events look like resends.
 */
export function messageIdsOf(
  subject: string,
  key: string,
  owner?: string,
): (position: number) => string {
  const space = owner === undefined ? subject : `${subject}\n${owner}`;
  const digest = hash("sha256", `${space} ${key}`, "base64url");
  return (position) => `ingress.${digest}.${position}`;
}
