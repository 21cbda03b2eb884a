import type { HeaderList } from "@millrace/events";
import type { Msg, MsgHdrs } from "@nats-io/transport-node";
import { headerBlockOf } from "./library-internals.ts";

const CRLF = "\r\n";
const NAME = /^[!-~]*$/;
const LINE_BREAK = /[\r\n]/;

/**
 * Reads a message's headers. Returns undefined if they are not valid, which NATS does not check.
 * This parses the bytes itself, because the time that nats.js takes to decode headers grows with
 * the square of their number.
 */
export function headersOf(message: Msg): HeaderList | undefined {
  const block = headerBlockOf(message);
  return block === undefined ? [] : parseHeaders(block);
}

export function parseHeaders(block: string): HeaderList | undefined {
  const headers: [string, string][] = [];
  // The first line holds the version, and any status. `split` would double the time that this takes.
  for (let end = block.indexOf(CRLF); end !== -1; ) {
    const start = end + CRLF.length;
    end = block.indexOf(CRLF, start);
    const line = block.slice(start, end === -1 ? undefined : end);
    const colon = line.indexOf(":");
    if (colon === -1) continue;
    const name = line.slice(0, colon);
    const value = line.slice(colon + 1).trim();
    if (!NAME.test(name) || LINE_BREAK.test(value)) return undefined;
    headers.push([name, value]);
  }
  return headers;
}

/** Like {@link headersOf}, for messages whose headers nats.js offers only in decoded form. */
export function readHeaders(decode: () => MsgHdrs | undefined): HeaderList | undefined {
  const list: [string, string][] = [];
  try {
    for (const [name, values] of decode() ?? []) {
      for (const value of values) list.push([name, value]);
    }
  } catch {
    return undefined;
  }
  return list;
}

/** The status code of a message from the server itself, such as 503. Zero for other messages. */
export function statusOf(message: Pick<Msg, "headers">): number {
  try {
    return message.headers?.code ?? 0;
  } catch {
    return 0;
  }
}

/** Each delivery asks a dozen times, and destructuring would make an iterator for every header. */
export function headerValue(list: HeaderList, name: string): string | undefined {
  for (const header of list) {
    if (header[0] === name) return header[1];
  }
  return undefined;
}

/** Reads a header as a whole number. Zero if it is missing, or holds anything else. */
export function headerCount(list: HeaderList, name: string): number {
  const value = headerValue(list, name);
  return value !== undefined && /^\d{1,15}$/.test(value) ? Number(value) : 0;
}
