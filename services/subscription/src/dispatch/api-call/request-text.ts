import { isUtf8 } from "node:buffer";
import { shorten } from "@millrace/model/text";
import { type PlainRequest, withPathAndQuery } from "../transport/call.ts";
import { shownBody, shownHeader, shownUrl } from "./hide-credentials.ts";

const URL_LENGTH = 1_024;
const HEADERS_LENGTH = 1_024;
const BODY_LENGTH = 2_048;
/** No character takes more than four bytes. */
const BODY_BYTES = 4 * (BODY_LENGTH + 1);

/**
 * A request as its dead letter shows it: the method and URL, the headers, an empty line and the start
 * of the body. `address` is the destination as it may be shown. An Endpoint's headers are left out.
 */
export function requestText(address: string, request: PlainRequest): string {
  const { method, headers, body } = request;
  const url = shorten(shownUrl(withPathAndQuery(address, request)), URL_LENGTH);
  const lines = headers.map(([name, value]) => `\n${name}: ${shownHeader(name, value)}`);
  const head = `${method} ${url}${shorten(lines.join(""), HEADERS_LENGTH)}`;
  if (body.length === 0) return head;
  if (!isUtf8(body)) return `${head}\n\n[${body.length} bytes of binary data]`;
  const start = shownBody(Buffer.from(body.subarray(0, BODY_BYTES)).toString());
  // Hiding a long value can leave so little that `shorten` would not mark the cut.
  return `${head}\n\n${shorten(body.length > BODY_BYTES ? `${start}…` : start, BODY_LENGTH)}`;
}
