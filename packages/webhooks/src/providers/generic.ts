/** The providers `hmac`, `token` and `none`, which stand for any sender. */

import type { HmacSpec } from "@millrace/model";
import { accessTokenOf, headerOf, type RequestHead } from "../request.ts";
import type { Scheme, Signature } from "../scheme.ts";
import { decodeAll, hashOf, hmacOf } from "./digests.ts";

export const NONE: Scheme = {
  idHeader: "idempotency-key",
  idOf: ({ header }) => header("idempotency-key"),
  typeOf: () => undefined,
};

export const TOKEN: Scheme = {
  ...NONE,
  signature: {
    headers: ["authorization"],
    proofOf(head) {
      const digests = tokensOf(head).map(hashOf);
      return digests.length > 0 ? { digests, signedPrefix: "" } : undefined;
    },
    digestOf: hashOf,
    sign: (key) => [["authorization", `Bearer ${key.toString("latin1")}`]],
  },
};

function tokensOf(head: RequestHead): Buffer[] {
  const tokens: Buffer[] = [];
  const [, kind, value = ""] =
    /^(bearer|basic) +(.+)$/i.exec(headerOf(head, "authorization") ?? "") ?? [];
  if (kind?.toLowerCase() === "bearer") tokens.push(Buffer.from(value, "latin1"));
  if (kind?.toLowerCase() === "basic") {
    const userAndPassword = Buffer.from(value, "base64");
    const colon = userAndPassword.indexOf(":");
    if (colon >= 0) tokens.push(userAndPassword.subarray(colon + 1));
  }
  const inQuery = accessTokenOf(head);
  if (inQuery) tokens.push(Buffer.from(inQuery));
  return tokens;
}

/** An HMAC of the body alone, in one header. */
export function bodySignature(spec: HmacSpec): Signature {
  const { prefix = "", algorithm, encoding = "hex" } = spec;
  const header = spec.header.toLowerCase();
  return {
    headers: [header],
    proofOf(head) {
      const given = headerOf(head, header);
      if (given === undefined) return undefined;
      return { digests: decodeAll([given], prefix, encoding), signedPrefix: "" };
    },
    digestOf: (key, signedPrefix, body) => hmacOf(key, signedPrefix, body, algorithm),
    sign: (key, body) => [[header, prefix + hmacOf(key, "", body, algorithm).toString(encoding)]],
  };
}
