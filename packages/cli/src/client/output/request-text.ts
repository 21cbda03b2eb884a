import { isUtf8 } from "node:buffer";
import type { HeaderList, Message } from "@millrace/events";
import { printable } from "@millrace/model/text";
import { dim } from "../../terminal/style.ts";
import { align } from "../../terminal/table.ts";
import { dataLines } from "./event-text.ts";

/** An HTTP request that carries no event. */
export interface PlainRequest extends Message {
  readonly method: string;
  /** With its query. */
  readonly path: string;
}

const CONNECTION_HEADER = /^(?:host|connection|content-length|accept-encoding)$/;
/** Output ends up in logs, and an Endpoint's credentials come with every call. */
const CREDENTIAL_HEADER = /auth|cookie|token|secret|password|api-?key/;

function shownHeaders({ headers }: PlainRequest): HeaderList {
  return headers
    .filter(([name]) => !CONNECTION_HEADER.test(name))
    .map(([name, value]) => [name, CREDENTIAL_HEADER.test(name) ? "[hidden]" : value]);
}

/** A request's headers and body, as lines for a person. */
export function requestLines(request: PlainRequest): string[] {
  return align([
    ...shownHeaders(request).map(([name, value]) => [dim(printable(name)), printable(value)]),
    ...dataLines(request.body).map((line, index) => [dim(index === 0 ? "body" : ""), line]),
  ]);
}

/** The body goes in as text, so that its numbers keep their digits. */
export function requestJson(request: PlainRequest): string {
  const { method, path } = request;
  const bytes = Buffer.from(request.body);
  const body = isUtf8(bytes)
    ? { body: bytes.toString() }
    : { bodyBase64: bytes.toString("base64") };
  const headers = Object.fromEntries(shownHeaders(request));
  return JSON.stringify({ request: { method, path, headers, ...body } });
}
