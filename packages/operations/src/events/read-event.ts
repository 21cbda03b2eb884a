import type { IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { decodeContent, fromHttp, NO_LIMITS, type Reading } from "@millrace/events";

/** No NATS server takes a larger message, so no event of a mesh is larger. */
const LARGEST_DECODED_BYTES = 64 * 1024 * 1024;

export async function readEvent(request: IncomingMessage): Promise<Reading> {
  const body = await buffer(request).catch(() => undefined);
  if (body === undefined) return { kind: "invalid", message: "the request was cut short" };
  const headers = Object.entries(request.headers).map(
    ([name, value]) => [name, String(value)] as const,
  );
  const decoding = decodeContent({ headers, body }, LARGEST_DECODED_BYTES);
  if (decoding.kind !== "decoded") return { kind: "invalid", message: decoding.message };
  return fromHttp(decoding.message, NO_LIMITS);
}
