/*
 * The only code that relies on the private parts of nats.js. Each function says why no public call
 * will do. The test beside this file runs them against a real nats-server, so it fails if a new
 * version of nats.js changes those parts.
 */

import type { HeaderList } from "@millrace/events";
import type { Msg, MsgHdrs, MsgImpl } from "@nats-io/transport-node";

/**
 * A received message's headers as text, or undefined if it has none. nats.js offers them only
 * decoded, which takes quadratic time and throws if a producer wrote an invalid one.
 */
export function headerBlockOf(message: Msg): string | undefined {
  const { _rdata: bytes, _msg: framing } = message as MsgImpl;
  if (framing.hdr <= 0) return undefined;
  return Buffer.from(bytes.buffer, bytes.byteOffset, framing.hdr).toString();
}

/**
 * A received message's size as a pull's `max_bytes` counts it: subject, reply subject, headers and
 * body. No public property gives the size of the headers.
 */
export function sizeOf(message: Msg): number {
  return (message as MsgImpl).size();
}

/**
 * Headers to publish with, which the caller must already know to be valid. The public `headers()`
 * checks every name and value again. For eight headers, that takes at least 5 µs of CPU against
 * 1.2 µs here, and a whole delivery takes 76 µs.
 */
export function outgoingHeaders(list: HeaderList): MsgHdrs {
  // When nats.js publishes, `encode` is the only method of the headers that it calls.
  return { encode: () => encodeHeaders(list) } as unknown as MsgHdrs;
}

function encodeHeaders(list: HeaderList): Uint8Array {
  let text = "NATS/1.0\r\n";
  for (const header of list) text += `${header[0]}: ${header[1]}\r\n`;
  return Buffer.from(`${text}\r\n`);
}
