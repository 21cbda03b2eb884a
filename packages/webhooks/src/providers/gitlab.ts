import { headerOf } from "../request.ts";
import type { Scheme } from "../scheme.ts";
import { hashOf } from "./digests.ts";
import { NONE } from "./generic.ts";

const TOKEN = "x-gitlab-token";

export const GITLAB: Scheme = {
  ...NONE,
  signature: {
    // A webhook that also has a signing token sends a Standard Webhooks signature.
    headers: [TOKEN, "webhook-signature"],
    proofOf(head) {
      const token = headerOf(head, TOKEN);
      if (token === undefined) return undefined;
      return { digests: [hashOf(Buffer.from(token, "latin1"))], signedPrefix: "" };
    },
    digestOf: hashOf,
    sign: (key) => [[TOKEN, key.toString("latin1")]],
  },
  typeOf({ body }) {
    const kind = body("object_kind");
    return kind && `com.gitlab.${kind}`;
  },
};
