import type { HeaderList } from "@millrace/events";
import { type Msg, type MsgHdrs, MsgHdrsImpl } from "@nats-io/transport-node";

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

export function headersOf(message: Pick<Msg, "headers">): HeaderList | undefined {
  return readHeaders(() => message.headers);
}

/** Undefined when a producer wrote headers that the client cannot decode, as NATS lets it. */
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
