/*
 * How a stand-in reads its calls. Each handler gets a copy of its own, so that one which changes it
 * does not change the record.
 */

import type { IncomingMessage } from "node:http";
import { readCall, readMessage } from "@millrace/operations/read-event";
import type { CloudEvent } from "../client-types.ts";
import { decodeData, fromWire } from "../remote/event.ts";
import type { Answer, ApiHandler, ApiRequest, Handler } from "../testing-types.ts";

/** Calls `keep` with what has come, before the test's handler sees it. */
export type Receiver<Item> = (
  request: IncomingMessage,
  keep: (item: Item) => void,
) => Promise<Answer>;

const NO_EVENT = "this is a plain request and no event; stand in for an API with mesh.api()";
const FORM_TYPE = /^application\/x-www-form-urlencoded *(?:;|$)/i;

export function eventReceiver(handler: Handler | undefined): Receiver<CloudEvent> {
  return async (request, keep) => {
    const reading = await readCall(request);
    if (reading.kind === "plain") return { status: 400, body: NO_EVENT };
    if (reading.kind !== "event") return { status: 400, body: reading.message };
    keep(fromWire(reading.event));
    const call = { path: request.url ?? "/", headers: headersOf(request) };
    return handler?.(fromWire(reading.event), call);
  };
}

export function requestReceiver(handler: ApiHandler | undefined): Receiver<ApiRequest> {
  return async (request, keep) => {
    const reading = await readMessage(request);
    if (reading.kind !== "read") return { status: 400, body: reading.message };
    keep(apiRequestOf(request, reading.content.body));
    return handler?.(apiRequestOf(request, reading.content.body));
  };
}

function apiRequestOf(request: IncomingMessage, content: Uint8Array): ApiRequest {
  const [, path = "/", search = ""] = /^([^?]*)(.*)$/s.exec(request.url ?? "/") ?? [];
  const headers = headersOf(request);
  // A copy, since the original may be a view of a larger buffer.
  const bytes = new Uint8Array(content);
  const body = bodyOf(bytes, headers["content-type"]);
  const whole = { method: request.method ?? "", path, query: fieldsOf(search), headers, body };
  return Object.defineProperty(whole, "bodyBytes", { value: bytes }) as ApiRequest;
}

function bodyOf(bytes: Uint8Array, contentType: string | undefined): unknown {
  if (bytes.length === 0) return undefined;
  if (FORM_TYPE.test(contentType ?? "")) return fieldsOf(Buffer.from(bytes).toString());
  return decodeData(bytes, contentType);
}

function fieldsOf(encoded: string): Record<string, string> {
  return Object.fromEntries(new URLSearchParams(encoded));
}

function headersOf({ headers }: IncomingMessage): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)]));
}
