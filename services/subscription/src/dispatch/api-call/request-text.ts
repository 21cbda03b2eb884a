import { isUtf8 } from "node:buffer";
import { shorten } from "@millrace/model/text";
import { type PlainRequest, withPathAndQuery } from "../transport/call.ts";

const URL_LENGTH = 1_024;
const HEADERS_LENGTH = 1_024;
const BODY_LENGTH = 2_048;
/** A manifest can put a credential into a header of its own, from the event or as plain text. */
const CREDENTIAL_HEADER = /auth|cookie|token|secret|password|api-?key|signature/i;

/**
 * A request as its dead letter shows it: the method and URL, the headers, an empty line and the start
 * of the body. `address` is the destination as it may be shown. An Endpoint's headers are left out.
 */
export function requestText(address: string, request: PlainRequest): string {
  const { method, headers, body } = request;
  const url = shorten(withPathAndQuery(address, request), URL_LENGTH);
  const lines = headers.map(
    ([name, value]) => `\n${name}: ${CREDENTIAL_HEADER.test(name) ? "[hidden]" : value}`,
  );
  const head = `${method} ${url}${shorten(lines.join(""), HEADERS_LENGTH)}`;
  if (body.length === 0) return head;
  if (!isUtf8(body)) return `${head}\n\n[${body.length} bytes of binary data]`;
  // No character takes more than four bytes.
  const start = Buffer.from(body.subarray(0, 4 * (BODY_LENGTH + 1))).toString();
  return `${head}\n\n${shorten(start, BODY_LENGTH)}`;
}
