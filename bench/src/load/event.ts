import { createHmac, randomBytes } from "node:crypto";

const ID_DIGITS = 10;
const BLANK_ID = "0".repeat(ID_DIGITS);
const TYPE_DIGITS = 3;
const TYPE_PREFIX = "dev.millrace.bench.";

export interface EventShape {
  readonly bytes: number;
  /** Events take this many types in rotation. */
  readonly types: number;
  /** Without this, the data is random bytes. A webhook is that JSON, signed as GitHub does. */
  readonly form?: "json" | "webhook";
}

export const WEBHOOK_SECRET = "a secret for the benchmark";

export function typeOf(index: number): string {
  return TYPE_PREFIX + String(index).padStart(TYPE_DIGITS, "0");
}

/** The lines that make a message an event in binary mode, over HTTP or NATS. */
export const EVENT_HEADERS = [
  "ce-specversion: 1.0",
  `ce-id: ${BLANK_ID}`,
  "ce-source: /bench",
  `ce-type: ${typeOf(0)}`,
  "content-type: application/octet-stream",
  "",
].join("\r\n");

/** The headers of a request that brings an event of this shape. */
export function requestHeaders(shape: EventShape): string {
  if (shape.form === undefined) return EVENT_HEADERS;
  if (shape.form === "json") return EVENT_HEADERS.replace("octet-stream", "json");
  return [
    `x-github-delivery: ${BLANK_ID}`,
    `x-github-event: ${typeOf(0)}`,
    `x-hub-signature-256: sha256=${createHmac("sha256", WEBHOOK_SECRET).update(dataOf(shape)).digest("hex")}`,
    "content-type: application/json",
    "",
  ].join("\r\n");
}

function dataOf({ bytes, form }: EventShape): Buffer {
  if (form === undefined) return randomBytes(bytes);
  const items = Array.from({ length: 8 }, (_, index) => ({
    sku: `tea-${index}`,
    qty: 2,
    price: 4.5,
  }));
  const order = { customer: { name: "Ada", email: "ada@example.com" }, total: 72, items, note: "" };
  const note = "x".repeat(bytes - JSON.stringify(order).length);
  return Buffer.from(JSON.stringify({ ...order, note }));
}

/**
 * Builds a message once, and returns a function that writes an id into it. The bytes are shared, so
 * each message must have left before the next is asked for.
 */
export function template(head: string, shape: EventShape, tail = ""): (id: number) => Buffer {
  const message = Buffer.concat([Buffer.from(head), dataOf(shape), Buffer.from(tail)]);
  const idAt = head.indexOf(BLANK_ID);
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
