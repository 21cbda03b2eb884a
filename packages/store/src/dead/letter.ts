import {
  type AttributeValue,
  type CloudEvent,
  createEvent,
  fromNats,
  type HeaderList,
  type Message,
  NO_LIMITS,
  withAttributes,
} from "@millrace/events";
import { headerCount, headerValue } from "../headers.ts";
import { type Baggage, baggageOf, pack } from "../parcel.ts";

export const DEAD_REASONS = ["status", "network", "timeout", "reply", "malformed", "loop"] as const;
export type DeadReason = (typeof DEAD_REASONS)[number];

export interface Failure {
  readonly reason: DeadReason;
  readonly destination: string;
  readonly code: number;
  /** The response's body, or what went wrong if there was none. */
  readonly detail: Uint8Array;
}

/** What a channel held: an event, or a message that could not be read as one. */
export type Content =
  | { readonly kind: "event"; readonly event: CloudEvent }
  | { readonly kind: "junk"; readonly message: Message };

export interface Letter {
  readonly reason: DeadReason;
  readonly attempts: number;
  readonly time: string;
  /** With the attributes that describe its failure. */
  readonly event: CloudEvent;
  readonly baggage: Baggage;
}

const REASON = "Millrace-Reason";
const ATTEMPTS = "Millrace-Attempts";
const TIME = "Millrace-Time";
/** Error attributes that the event already had, as encoded JSON, for replay to put back. */
const OVERWRITTEN = "Millrace-Overwritten";
/** A malformed message's own headers, as encoded JSON. */
const JUNK_HEADERS = "Millrace-Junk-Headers";

const ERROR_ATTRIBUTES = ["knativeerrordest", "knativeerrorcode", "knativeerrordata"] as const;
/** As much as fits in Knative's 1,024 characters of base64. */
export const DETAIL_BYTES = 768;
const DESTINATION_LENGTH = 2_048;
/** NATS refuses a message whose headers pass 64 KiB. */
const KEPT_HEADER_BYTES = 44 * 1024;

export interface Death {
  readonly content: Content;
  readonly failure: Failure;
  readonly baggage: Required<Baggage>;
  readonly attempts: number;
  readonly time: Date;
}

/** The dead letter: a CloudEvent in binary mode that any NATS client can read. */
export function writeLetter({ content, failure, baggage, attempts, time }: Death): Message {
  const event = content.kind === "event" ? content.event : wrap(content.message, baggage.key);
  const marked = withAttributes(event, {
    knativeerrordest: failure.destination.slice(0, DESTINATION_LENGTH),
    knativeerrorcode: failure.code,
    knativeerrordata: Buffer.from(failure.detail.subarray(0, DETAIL_BYTES)).toString("base64"),
  });
  const { headers, body } = pack(marked, baggage);
  const ours: HeaderList = [
    [REASON, failure.reason],
    [ATTEMPTS, String(attempts)],
    [TIME, time.toISOString()],
    ...keptForReplay(content),
  ];
  return { headers: [...headers, ...ours], body };
}

function wrap({ body }: Message, id: string): CloudEvent {
  const attributes = {
    specversion: "1.0",
    id,
    source: "millrace",
    type: "dev.millrace.malformed",
    datacontenttype: "application/octet-stream",
  };
  return createEvent(attributes, body);
}

function keptForReplay(content: Content): HeaderList {
  if (content.kind === "junk") {
    const { headers } = content.message;
    return [[JUNK_HEADERS, encode(headers.filter(([name]) => !/^(nats|millrace)-/i.test(name)))]];
  }
  const { attributes } = content.event;
  const overwritten = [...attributes].filter(([name]) => name.startsWith("knativeerror"));
  return overwritten.length > 0 ? [[OVERWRITTEN, encode(overwritten)]] : [];
}

/** Keeps as many pairs as fit, in order. */
function encode(pairs: readonly (readonly [string, AttributeValue])[]): string {
  let bytes = 0;
  const fitting = pairs.filter((pair) => {
    const size = Buffer.byteLength(JSON.stringify(pair)) + 1;
    if (((bytes + size) * 4) / 3 > KEPT_HEADER_BYTES) return false;
    bytes += size;
    return true;
  });
  return Buffer.from(JSON.stringify(fitting)).toString("base64");
}

function decode<Value>(text: string | undefined): (readonly [string, Value])[] {
  if (text === undefined) return [];
  return JSON.parse(Buffer.from(text, "base64").toString()) as [string, Value][];
}

/** Anyone can publish on an advisory subject, so what is not a letter reads as a malformed one. */
export function readLetter(message: Message): Letter {
  const { headers } = message;
  const reading = fromNats(message, NO_LIMITS);
  return {
    reason: DEAD_REASONS.find((reason) => reason === headerValue(headers, REASON)) ?? "malformed",
    attempts: headerCount(headers, ATTEMPTS),
    time: headerValue(headers, TIME) ?? "",
    event: reading.kind === "event" ? reading.event : wrap(message, "unknown"),
    baggage: baggageOf(headers),
  };
}

/** The message as it was before it failed, with its hops counted afresh. */
export function reviveLetter(message: Message): Message {
  const junkHeaders = headerValue(message.headers, JUNK_HEADERS);
  if (junkHeaders !== undefined) return { headers: decode(junkHeaders), body: message.body };

  const { event, baggage } = readLetter(message);
  const cleared = ERROR_ATTRIBUTES.map((name) => [name, undefined] as const);
  const overwritten = decode<AttributeValue>(headerValue(message.headers, OVERWRITTEN));
  const original = withAttributes(event, Object.fromEntries([...cleared, ...overwritten]));
  return pack(original, { ...baggage, hops: 0 });
}
