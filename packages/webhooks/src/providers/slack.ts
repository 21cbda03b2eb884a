import { headerOf } from "../request.ts";
import type { Scheme } from "../scheme.ts";
import { decodeAll, hmacOf } from "./digests.ts";

const SIGNATURE = "x-slack-signature";
const TIMESTAMP = "x-slack-request-timestamp";

/** Slack sends events as JSON, slash commands as forms, and interactions as a form's `payload`. */
export const SLACK: Scheme = {
  signature: {
    headers: [SIGNATURE],
    proofOf(head) {
      const [given, timestamp] = [headerOf(head, SIGNATURE), headerOf(head, TIMESTAMP)];
      if (given === undefined || timestamp === undefined) return undefined;
      const digests = decodeAll([given], "v0=", "hex");
      return { digests, signedPrefix: `v0:${timestamp}:`, timestamp };
    },
    digestOf: hmacOf,
    sign: (key, body, { timestamp }) => [
      [TIMESTAMP, timestamp],
      [SIGNATURE, `v0=${hmacOf(key, `v0:${timestamp}:`, body).toString("hex")}`],
    ],
  },
  idOf: ({ body }) => body("event_id") ?? body("trigger_id"),
  typeOf({ body }) {
    const name = body("event", "type") ?? body("command") ?? body("type");
    return name && `com.slack.${name}`;
  },
  challengeOf: ({ body }) =>
    body("type") === "url_verification" ? (body("challenge") ?? "") : undefined,
};
