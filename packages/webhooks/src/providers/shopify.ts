import type { Scheme } from "../scheme.ts";
import { bodySignature } from "./generic.ts";

const WEBHOOK_ID = "x-shopify-webhook-id";
const TOPIC = "x-shopify-topic";

export const SHOPIFY: Scheme = {
  signature: bodySignature({ header: "x-shopify-hmac-sha256", encoding: "base64" }),
  idHeader: WEBHOOK_ID,
  typeHeader: TOPIC,
  idOf: ({ header }) => header(WEBHOOK_ID),
  typeOf({ header }) {
    const topic = header(TOPIC);
    return topic && `com.shopify.${topic.replaceAll("/", ".")}`;
  },
};
