import type { HeaderList } from "@millrace/events";
import { type Msg, type MsgHdrs, MsgHdrsImpl, type MsgImpl } from "@nats-io/transport-node";

const NAME = /^[!-~]*$/;
const LINE_BREAK = /[\r\n]/;

/** The client only asks these to encode themselves, and what we write needs none of its checks. */
export class OutgoingHeaders extends MsgHdrsImpl {
  readonly #list: HeaderList;

  constructor(list: HeaderList) {
    super();
    this.#list = list;
  }

  override encode(): Uint8Array {
    let text = "NATS/1.0\r\n";
    for (const [name, value] of this.#list) text += `${name}: ${value}\r\n`;
    return Buffer.from(`${text}\r\n`);
  }
}

/**
 * Undefined when a producer wrote headers that are not valid, as NATS lets it. This reads the bytes
 * itself, since the time that the client takes grows with the square of the number of headers.
 */
export function headersOf(message: Msg): HeaderList | undefined {
  const { _rdata: bytes, _msg: framing } = message as MsgImpl;
  if (framing.hdr <= 0) return [];
  return parseHeaders(Buffer.from(bytes.buffer, bytes.byteOffset, framing.hdr).toString());
}

export function parseHeaders(block: string): HeaderList | undefined {
  const headers: [string, string][] = [];
  // The first line holds the version, and any status.
  for (const line of block.split("\r\n").slice(1)) {
    const colon = line.indexOf(":");
    if (colon === -1) continue;
    const name = line.slice(0, colon);
    const value = line.slice(colon + 1).trim();
    if (!NAME.test(name) || LINE_BREAK.test(value)) return undefined;
    headers.push([name, value]);
  }
  return headers;
}

/** As {@link headersOf}, for those that the client gives out only decoded. */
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

/** The code of a message from the server itself, and otherwise zero. */
export function statusOf(message: Pick<Msg, "headers">): number {
  try {
    return message.headers?.code ?? 0;
  } catch {
    return 0;
  }
}

export function headerValue(list: HeaderList, name: string): string | undefined {
  return list.find(([candidate]) => candidate === name)?.[1];
}

/** Zero unless the header holds a whole number. */
export function headerCount(list: HeaderList, name: string): number {
  const value = headerValue(list, name) ?? "";
  return /^\d{1,15}$/.test(value) ? Number(value) : 0;
}
