import { randomBytes } from "node:crypto";

const ID_DIGITS = 10;
const TYPE_DIGITS = 3;
const TYPE_PREFIX = "dev.millrace.bench.";

export interface EventShape {
  readonly bytes: number;
  /** Events take this many types in rotation. */
  readonly types: number;
}

export function typeOf(index: number): string {
  return TYPE_PREFIX + String(index).padStart(TYPE_DIGITS, "0");
}

/** The lines that make a message an event in binary mode, over HTTP or NATS. */
export const EVENT_HEADERS = [
  "ce-specversion: 1.0",
  `ce-id: ${"0".repeat(ID_DIGITS)}`,
  "ce-source: /bench",
  `ce-type: ${typeOf(0)}`,
  "content-type: application/octet-stream",
  "",
].join("\r\n");

/**
 * Builds a message once, and returns a function that writes an id into it. The bytes are shared, so
 * each message must have left before the next is asked for.
 */
export function template(head: string, shape: EventShape, tail = ""): (id: number) => Buffer {
  const message = Buffer.concat([Buffer.from(head), randomBytes(shape.bytes), Buffer.from(tail)]);
  const idAt = head.indexOf("ce-id: ") + "ce-id: ".length;
  const typeAt = head.indexOf(TYPE_PREFIX) + TYPE_PREFIX.length;
  return (id) => {
    writeDigits(message, idAt, ID_DIGITS, id);
    writeDigits(message, typeAt, TYPE_DIGITS, id % shape.types);
    return message;
  };
}

const ZERO = "0".charCodeAt(0);

function writeDigits(message: Buffer, at: number, digits: number, value: number): void {
  for (let place = digits - 1, rest = value; place >= 0; place--, rest = Math.floor(rest / 10)) {
    message[at + place] = ZERO + (rest % 10);
  }
}
