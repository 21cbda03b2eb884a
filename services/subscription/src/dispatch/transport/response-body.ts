import { decodeWithinBudget, type JsonReading, NO_BODY, readAsJson } from "@millrace/events";
import { headerValue } from "@millrace/store";
import type { Call, Response } from "./call.ts";

/** Decompresses a response's body, within the limit that the call sets for that response. */
export async function decodeResponse(response: Response, call: Call): Promise<Response> {
  // The start of a compressed body is of no use to anyone.
  if (response.truncated) return { ...response, body: NO_BODY };

  const limitBytes = call.bodyLimit(response.status, response.headers);
  const decoding = await decodeWithinBudget(response, limitBytes, call.reserve);
  if (decoding.kind === "decoded") return { ...response, ...decoding.message };
  if (decoding.kind === "tooLarge") return { ...response, body: NO_BODY, truncated: true };
  return { ...response, body: NO_BODY, undecodable: decoding.message };
}

/** A response's body as an expression sees it. An empty one is `null`. */
export function bodyAsJson(response: Response): JsonReading {
  const { headers, body, truncated, undecodable, withheld } = response;
  if (withheld) return { kind: "unreadable", problem: withheld };
  if (undecodable) return { kind: "unreadable", problem: `cannot be decoded: ${undecodable}` };
  if (truncated) {
    const problem = "broke off, or is larger than an event may be (--max-event-bytes)";
    return { kind: "unreadable", problem };
  }
  if (body.length === 0) return { kind: "json", json: "null" };
  return readAsJson(body, headerValue(headers, "content-type"));
}
