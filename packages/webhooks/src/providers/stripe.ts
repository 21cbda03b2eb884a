import { headerOf } from "../request.ts";
import type { Scheme } from "../scheme.ts";
import { decodeAll, hmacOf } from "./digests.ts";

const SIGNATURE = "stripe-signature";

export const STRIPE: Scheme = {
  signature: {
    headers: [SIGNATURE],
    proofOf(head) {
      const items = headerOf(head, SIGNATURE)
        ?.split(",")
        .map((item) => item.trim());
      const timestamp = items?.find((item) => item.startsWith("t="))?.slice("t=".length);
      if (items === undefined || timestamp === undefined) return undefined;
      // While a secret is rolled there is a `v1` for each. Stripe says to ignore other versions.
      return { digests: decodeAll(items, "v1=", "hex"), signedPrefix: `${timestamp}.`, timestamp };
    },
    digestOf: hmacOf,
    sign: (key, body, { timestamp }) => [
      [SIGNATURE, `t=${timestamp},v1=${hmacOf(key, `${timestamp}.`, body).toString("hex")}`],
    ],
  },
  idOf: ({ body }) => body("id"),
  typeOf({ body }) {
    const type = body("type");
    return type && `com.stripe.${type}`;
  },
};
