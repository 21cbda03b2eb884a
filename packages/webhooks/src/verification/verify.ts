import { timingSafeEqual } from "node:crypto";
import type { Proof, Signature } from "../scheme.ts";

export type Verdict = "verified" | "wrongSignature" | "wrongTime";

const TOLERANCE_SECONDS = 5 * 60;

/** The keys in the lines of a secret's file. A line that the provider cannot use is skipped. */
export function keysOf(signature: Signature, lines: readonly string[]): Buffer[] {
  return lines.flatMap((line) => {
    const key = signature.keyOf ? signature.keyOf(line) : Buffer.from(line);
    // Anyone could sign with an empty key.
    return key?.length ? [key] : [];
  });
}

/**
 * `body` is the bytes as they came, before any decompression. The time is checked last, so
 * `wrongTime` always means a request that the provider really made: a late one, or a wrong clock.
 */
export function verify(
  signature: Signature,
  keys: readonly Buffer[],
  { digests, signedPrefix, timestamp }: Proof,
  body: Uint8Array,
  nowMs: number,
): Verdict {
  const isSigned = keys.some((key) => {
    const expected = signature.digestOf(key, signedPrefix, body);
    // A digest's length follows from its algorithm, so comparing lengths first reveals nothing.
    return digests.some(
      (given) => given.length === expected.length && timingSafeEqual(given, expected),
    );
  });
  if (!isSigned) return "wrongSignature";
  if (timestamp === undefined) return "verified";
  const skewSeconds = Math.abs(Math.floor(nowMs / 1_000) - Number(timestamp));
  return skewSeconds <= TOLERANCE_SECONDS ? "verified" : "wrongTime";
}
