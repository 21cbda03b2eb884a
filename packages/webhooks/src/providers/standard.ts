import type { HeaderList } from "@millrace/events";
import { headerOf } from "../request.ts";
import type { Fields, Scheme, Stamp } from "../scheme.ts";
import { decodeAll, hmacOf } from "./digests.ts";

const SECRET = /^(?:whsec_)?(?<key>[A-Za-z\d+/]{2,}={0,2})$/;

/** The key in one line of a secret's file: base64, perhaps after `whsec_`. */
export function standardKeyOf(line: string): Buffer | undefined {
  const encoded = SECRET.exec(line)?.groups?.key;
  return encoded === undefined ? undefined : Buffer.from(encoded, "base64");
}

/**
 * The time and one signature for each key, to go beside `webhook-id`. The specification's own library
 * signs text, which would damage binary data.
 */
export function signStandard(
  keys: readonly Buffer[],
  body: Uint8Array,
  { id, timestamp }: Stamp,
): HeaderList {
  const digests = keys.map((key) => hmacOf(key, `${id}.${timestamp}.`, body));
  return [
    ["webhook-timestamp", timestamp],
    ["webhook-signature", digests.map((digest) => `v1,${digest.toString("base64")}`).join(" ")],
  ];
}

/**
 * The headers are named `webhook-*`, or `svix-*` by Svix. All three are taken from one family.
 * Otherwise a replayed request could get past deduplication with an id that is not signed.
 */
function familyOf(header: Fields["header"]): string {
  return header("webhook-signature") === undefined ? "svix" : "webhook";
}

/** The Standard Webhooks specification, with symmetric keys. */
export const STANDARD: Scheme = {
  signature: {
    headers: ["webhook-signature", "svix-signature"],
    keyOf: standardKeyOf,
    proofOf(head) {
      const family = familyOf((name) => headerOf(head, name));
      const id = headerOf(head, `${family}-id`);
      const timestamp = headerOf(head, `${family}-timestamp`);
      const given = headerOf(head, `${family}-signature`);
      if (id === undefined || timestamp === undefined || given === undefined) return undefined;
      const digests = decodeAll(given.split(" "), "v1,", "base64");
      return { digests, signedPrefix: `${id}.${timestamp}.`, timestamp };
    },
    digestOf: hmacOf,
    sign: (key, body, stamp) => signStandard([key], body, stamp),
  },
  idHeader: "webhook-id",
  idOf: ({ header }) => header(`${familyOf(header)}-id`),
  typeOf: ({ body }) => body("type"),
};
