/**
 * A replay and a resend each store a copy of an event, on the subject that one reader has to itself.
 * This tells which stored message stands for each event, so that a resend sends it once.
 */

import { hash } from "node:crypto";
import {
  idempotencyKeys,
  metaOf,
  originOf,
  replacedKeyOf,
  type Store,
  type StoredMessage,
} from "@millrace/store";
import type { Reader } from "../resources/read/readers.ts";

const RESENT = "resent-";

/** The `Idempotency-Key` of a resend. Its dead letter and replays keep it, and so are known as copies. */
export function keyOfResend(id: string): string {
  return RESENT + hash("sha256", id, "base64url").slice(0, 28);
}

export interface Copies {
  /** The message ids, among those with the given prefix, that have been resent. */
  readonly resent: ReadonlySet<string>;
  /** The `Idempotency-Key` that the reader's calls for a message have. */
  keyOf(message: StoredMessage): string;
  /** True for an original that was never replayed, and for the last replay of one. */
  standsForEvent(message: StoredMessage): boolean;
}

export async function copiesAt(store: Store, reader: Reader, idPrefix: string): Promise<Copies> {
  const ownKeyOf = idempotencyKeys(store, reader.uid, reader.channelUid);
  const isCopy = ({ subject }: StoredMessage): boolean => subject === reader.replays;
  const keyOf = (message: StoredMessage): string =>
    (isCopy(message) && metaOf(message.headers ?? []).key) || ownKeyOf(message);

  const resent = new Set<string>();
  /** For each edited replay's key, the key of the original that it goes back to. */
  const originals = new Map<string, string>();
  /** By the original's key. */
  const lastReplays = new Map<string, number>();
  const range = { subjects: [reader.replays], from: 1, headersOnly: true };
  for await (const page of store.channels.read(reader.channelUid, range)) {
    for (const message of page) {
      const id = originOf(message.headers ?? []) ?? "";
      if (id.startsWith(idPrefix)) resent.add(id);
      const key = keyOf(message);
      const failed = replacedKeyOf(message.headers ?? []) ?? key;
      const original = originals.get(failed) ?? failed;
      if (original !== key) originals.set(key, original);
      if (!original.startsWith(RESENT)) lastReplays.set(original, message.sequence);
    }
  }

  function standsForEvent(message: StoredMessage): boolean {
    const key = keyOf(message);
    const lastReplay = lastReplays.get(originals.get(key) ?? key);
    return isCopy(message) ? lastReplay === message.sequence : lastReplay === undefined;
  }
  return { resent, keyOf, standsForEvent };
}
