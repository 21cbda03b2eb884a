import { headerOf } from "../request.ts";
import type { Fields, Scheme } from "../scheme.ts";
import { decodeAll, hmacOf } from "./digests.ts";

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
    keyOf: (line) => decodeAll([line.replace(/^whsec_/, "")], "", "base64")[0],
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
    sign: (key, body, { id, timestamp }) => [
      ["webhook-timestamp", timestamp],
      ["webhook-signature", `v1,${hmacOf(key, `${id}.${timestamp}.`, body).toString("base64")}`],
    ],
  },
  idHeader: "webhook-id",
  idOf: ({ header }) => header(`${familyOf(header)}-id`),
  typeOf: ({ body }) => body("type"),
};
