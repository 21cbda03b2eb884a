import type { Scheme } from "../scheme.ts";
import { bodySignature } from "./generic.ts";

const SIGNATURE = "x-hub-signature-256";
/** GitHub still sends this SHA-1 signature beside the other. It is never accepted as proof. */
const OLDER_SIGNATURE = "x-hub-signature";
const DELIVERY = "x-github-delivery";
const EVENT = "x-github-event";

export const GITHUB: Scheme = {
  signature: {
    ...bodySignature({ header: SIGNATURE, prefix: "sha256=" }),
    headers: [SIGNATURE, OLDER_SIGNATURE],
  },
  idHeader: DELIVERY,
  typeHeader: EVENT,
  idOf: ({ header }) => header(DELIVERY),
  typeOf({ header, body }) {
    const event = header(EVENT);
    if (event === undefined) return undefined;
    const action = body("action");
    return action === undefined ? `com.github.${event}` : `com.github.${event}.${action}`;
  },
};
