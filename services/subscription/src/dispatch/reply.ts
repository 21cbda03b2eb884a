import {
  type CloudEvent,
  carriedHeaders,
  claimsToBeEvent,
  dataSettingOf,
  type EventLimits,
  fromHttp,
  type HeaderList,
  largestBodyBytes,
} from "@millrace/events";
import type { Response } from "./http.ts";

export type Reply =
  | { readonly kind: "none" }
  | { readonly kind: "event"; readonly event: CloudEvent }
  | { readonly kind: "invalid"; readonly message: string };

/** Reading a body to its end keeps the connection, which is worth this many bytes and no more. */
export const UNWANTED_BODY_BYTES = 64 * 1024;

/** Only a 200 can carry a reply. Any other success, 202 above all, never does. */
function carriesReply(status: number, headers: HeaderList): boolean {
  return status === 200 && claimsToBeEvent(headers);
}

export function replyBodyLimit(status: number, headers: HeaderList, limits: EventLimits): number {
  if (!carriesReply(status, headers)) return UNWANTED_BODY_BYTES;
  return largestBodyBytes(headers.find(([name]) => name === "content-type")?.[1], limits);
}

export function readReply(response: Response, limits: EventLimits): Reply {
  if (!carriesReply(response.status, response.headers)) return { kind: "none" };
  if (response.truncated) {
    const message = `its data is over the limit of ${limits.dataBytes} bytes (${dataSettingOf(limits)})`;
    return { kind: "invalid", message };
  }
  const reading = fromHttp(response, limits);
  return reading.kind === "event" ? reading : { kind: "invalid", message: reading.message };
}

/** What the step sent back wins, and what it dropped goes on regardless. */
export function carriedOnward(request: HeaderList, response: HeaderList): HeaderList {
  return carriedHeaders([...response, ...request]);
}
