import {
  type CloudEvent,
  claimsToBeEvent,
  dataSettingOf,
  type EventLimits,
  fromHttp,
  fromNats,
  type HeaderList,
  isMediaType,
  largestBodyBytes,
  withAttributes,
} from "@millrace/events";
import type { OnNoReply } from "@millrace/model";
import { headerValue } from "@millrace/store";
import { isSuccess, type Response, UNWANTED_BODY_BYTES } from "../transport/call.ts";

export type Reply =
  | { readonly kind: "none" }
  | { readonly kind: "event"; readonly event: CloudEvent }
  | { readonly kind: "invalid"; readonly message: string };

const NONE: Reply = { kind: "none" };

/** Only a 200 can carry a reply. Any other success, 202 above all, never does. */
function carriesReply(status: number, headers: HeaderList): boolean {
  return status === 200 && claimsToBeEvent(headers);
}

function carriesData(status: number): boolean {
  return isSuccess(status) && status !== 202;
}

/** How much of a response is worth reading, judged by its status and headers. */
export function replyBodyLimit(
  status: number,
  headers: HeaderList,
  limits: EventLimits,
  onNoReply: OnNoReply,
): number {
  if (carriesReply(status, headers)) {
    return largestBodyBytes(headerValue(headers, "content-type"), limits);
  }
  return onNoReply === "wrap" && carriesData(status) ? limits.dataBytes : UNWANTED_BODY_BYTES;
}

/** The event that goes on after a call, if any. A subscriber inside the mesh gives no response. */
export function replyOf(
  given: CloudEvent,
  response: Response | undefined,
  limits: EventLimits,
  onNoReply: OnNoReply,
): Reply {
  const reply = response ? readReply(response, limits) : NONE;
  if (reply.kind !== "none" || onNoReply === "stop" || onNoReply === "fail") return reply;
  if (onNoReply === "wrap" && response) return wrap(given, response, limits);
  return { kind: "event", event: given };
}

function readReply(response: Response, limits: EventLimits): Reply {
  if (!carriesReply(response.status, response.headers)) return unmarkedReply(response, limits);
  if (response.truncated) return tooLarge(limits);
  if (response.undecodable) return { kind: "invalid", message: response.undecodable };
  const reading = (response.transport === "http" ? fromHttp : fromNats)(response, limits);
  return reading.kind === "event" ? reading : { kind: "invalid", message: reading.message };
}

/** On NATS a JSON event needs no header. A body that is not one is then no reply, and no error. */
function unmarkedReply(response: Response, limits: EventLimits): Reply {
  if (response.transport !== "nats" || response.status !== 200) return NONE;
  const reading = fromNats(response, limits);
  return reading.kind === "event" ? reading : NONE;
}

/** The event that was given, with the response's body as its data if there is one. */
function wrap(given: CloudEvent, response: Response, limits: EventLimits): Reply {
  const { status, body, truncated, undecodable } = response;
  if (!carriesData(status)) return { kind: "event", event: given };
  if (truncated || body.length > limits.dataBytes) return tooLarge(limits);
  if (undecodable) return { kind: "invalid", message: undecodable };
  if (body.length === 0) return { kind: "event", event: given };
  const datacontenttype = contentTypeOf(response);
  return { kind: "event", event: withAttributes({ ...given, data: body }, { datacontenttype }) };
}

/** Services on NATS seldom say what they answer with. */
function contentTypeOf(response: Response): string {
  const declared = headerValue(response.headers, "content-type");
  if (declared !== undefined && isMediaType(declared)) return declared;
  try {
    JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(response.body));
    return "application/json";
  } catch {
    return "application/octet-stream";
  }
}

function tooLarge(limits: EventLimits): Reply {
  const message = `its data is over the limit of ${limits.dataBytes} bytes (${dataSettingOf(limits)})`;
  return { kind: "invalid", message };
}
