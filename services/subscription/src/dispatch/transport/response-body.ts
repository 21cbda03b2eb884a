import { decodeWithinBudget, NO_BODY } from "@millrace/events";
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
