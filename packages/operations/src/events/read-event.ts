import type { IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import {
  claimsToBeEvent,
  decodeContent,
  fromHttp,
  type Message,
  NO_LIMITS,
  type Reading,
} from "@millrace/events";

/** No NATS server takes a larger message, so no event of a mesh is larger. */
const LARGEST_DECODED_BYTES = 64 * 1024 * 1024;

type MessageReading =
  | { readonly kind: "read"; readonly content: Message }
  | { readonly kind: "invalid"; readonly message: string };

/** A request's headers and its decompressed body, whether or not they are an event. */
export async function readMessage(request: IncomingMessage): Promise<MessageReading> {
  const body = await buffer(request).catch(() => undefined);
  if (body === undefined) return { kind: "invalid", message: "the request was cut short" };
  const headers = Object.entries(request.headers).map(
    ([name, value]) => [name, String(value)] as const,
  );
  const decoding = decodeContent({ headers, body }, LARGEST_DECODED_BYTES);
  if (decoding.kind !== "decoded") return { kind: "invalid", message: decoding.message };
  return { kind: "read", content: decoding.message };
}

/** `plain` is a call from Millrace that carries no event, such as one that a `request` shaped. */
export type CallReading = Reading | { readonly kind: "plain"; readonly content: Message };

export async function readCall(request: IncomingMessage): Promise<CallReading> {
  const reading = await readMessage(request);
  if (reading.kind !== "read") return reading;
  const { content } = reading;
  // Every call from Millrace has this header, and a health check or a browser does not.
  const isCall = "idempotency-key" in request.headers;
  const hasAttribute = content.headers.some(([name]) => name.startsWith("ce-"));
  const isPlain = isCall && !hasAttribute && !claimsToBeEvent(content.headers);
  return isPlain ? { kind: "plain", content } : fromHttp(content, NO_LIMITS);
}
