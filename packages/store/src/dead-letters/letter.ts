import {
  type AttributeValue,
  type CloudEvent,
  createEvent,
  decodeNats,
  type EventLimits,
  fromNats,
  type HeaderList,
  type Message,
  NO_LIMITS,
  type Reading,
  withAttributes,
} from "@millrace/events";
import { DEAD_REASONS, type DeadReason } from "@millrace/model";
import { headerCount, headerValue } from "../nats/headers.ts";
import { type EnvelopeMeta, metaOf, pack } from "../publish/envelope.ts";
import { sealedProgressOf, withoutProgress } from "../publish/progress.ts";
import { isRunId, RUN } from "../publish/runs.ts";

export type { DeadReason };

export interface Failure {
  readonly reason: DeadReason;
  readonly destination: string;
  readonly code: number;
  /** The response's body, or what went wrong if there was none. */
  readonly detail: Uint8Array;
  /** For a `network` failure, the error's message. Unlike a response's body, it is safe to log. */
  readonly cause?: string;
  /** For a call that a `request` shaped: what was sent, as text and without credentials. */
  readonly request?: string;
  /** In a step that makes several calls, the one that failed. */
  readonly call?: string;
  readonly undo?: UndoState;
}

/** How far the run's finished calls are from being undone. `LetterUndo` in the API explains each. */
const UNDO_STATES = ["possible", "unknown", "undone", "failed"] as const;
export type UndoState = (typeof UNDO_STATES)[number];

/** What a channel held: an event, or a message that could not be read as one. */
export type Content =
  | { readonly kind: "event"; readonly event: CloudEvent }
  | { readonly kind: "malformed"; readonly message: Message };

/**
 * The Subscription whose delivery failed. Its name is not enough, because a flow that is created
 * again may give that name to another step.
 */
export interface Origin {
  readonly uid: string | undefined;
  readonly step: string | undefined;
}

/** What a letter's headers say of its failure. */
export interface FailureInfo {
  readonly origin: Origin;
  readonly reason: DeadReason;
  readonly code: number;
  readonly attempts: number;
  readonly time: string;
  readonly call?: string;
  readonly undo?: UndoState;
}

export interface Letter extends FailureInfo {
  /** The event, including the `knativeerror…` attributes that describe the failure. */
  readonly event: CloudEvent;
  readonly meta: EnvelopeMeta;
}

const UID = "Millrace-Subscription-Uid";
const STEP = "Millrace-Step";
const REASON = "Millrace-Reason";
const ATTEMPTS = "Millrace-Attempts";
const TIME = "Millrace-Time";
/** Holds {@link Failure.request}, in base64. */
const REQUEST = "Millrace-Request";
const CALL = "Millrace-Call";
const UNDO = "Millrace-Undo";
const REPLACES = "Millrace-Replaces";
/** Holds the error attributes that the event had before it failed, for a replay to restore. */
const OVERWRITTEN = "Millrace-Overwritten";
/** Holds a malformed message's own headers. Both this and the one above are JSON in base64. */
const MALFORMED_HEADERS = "Millrace-Junk-Headers";

const MALFORMED_TYPE = "dev.millrace.malformed";
const ERROR_ATTRIBUTES = ["knativeerrordest", "knativeerrorcode", "knativeerrordata"] as const;
/** As much as fits in Knative's 1,024 characters of base64. */
export const DETAIL_BYTES = 768;
const DESTINATION_LENGTH = 2_048;
/**
 * The size of the three error attributes at their longest, with the destination percent-encoded.
 */
const ERROR_ATTRIBUTE_BYTES = 3 * DESTINATION_LENGTH + 1_024 + 128;
/** NATS refuses more than 64 KiB of headers. The rest is for those that a letter gains later. */
const HEADER_BYTES = 63 * 1024;
/**
 * The room for what a replay must restore: what `max_payload` leaves beside the largest message and
 * its error attributes.
 */
const KEPT_HEADER_BYTES = 44 * 1024;
/** The header's value when the original was too large to keep. Such a letter cannot be replayed. */
const NOT_KEPT = "-";

export interface FailedDelivery {
  readonly origin: Origin;
  readonly run: string;
  readonly content: Content;
  readonly failure: Failure;
  readonly meta: EnvelopeMeta & { readonly key: string };
  readonly attempts: number;
  readonly time: Date;
}

/** Builds a dead letter: a CloudEvent in binary mode, which any NATS client can read. */
export function writeLetter({
  origin,
  run,
  content,
  failure,
  meta,
  attempts,
  time,
}: FailedDelivery): Message {
  const event = content.kind === "event" ? content.event : wrapMalformed(content.message, meta.key);
  const marked = withAttributes(event, {
    knativeerrordest: failure.destination.slice(0, DESTINATION_LENGTH),
    knativeerrorcode: failure.code,
    knativeerrordata: Buffer.from(failure.detail.subarray(0, DETAIL_BYTES)).toString("base64"),
  });
  const { headers, body } = pack(marked, meta);
  const all: HeaderList = [
    ...headers,
    [RUN, run],
    [REASON, failure.reason],
    [ATTEMPTS, String(attempts)],
    [TIME, time.toISOString()],
    ...(origin.uid ? [[UID, origin.uid] as const] : []),
    ...(origin.step ? [[STEP, origin.step] as const] : []),
    ...(failure.call ? [[CALL, failure.call] as const] : []),
    ...(failure.undo ? [[UNDO, failure.undo] as const] : []),
  ];
  const used = all.reduce((sum, [name, value]) => sum + Buffer.byteLength(name + value) + 4, 0);
  const room = Math.min(HEADER_BYTES - used, KEPT_HEADER_BYTES);
  const kept = keptForReplay(content, room);
  // What a replay needs comes first. The request is only for people to read.
  const request = Buffer.from(failure.request ?? "").toString("base64");
  const hasRoom = request !== "" && request.length + (kept[0]?.[1].length ?? 0) <= room;
  return { headers: [...all, ...kept, ...(hasRoom ? [[REQUEST, request] as const] : [])], body };
}

/**
 * A channel that serves as a dead-letter sink receives events with error attributes added. Those
 * attributes must not push an event over the size limit, so this raises the limit for them.
 */
function withRoomForError(limits: EventLimits, headers: HeaderList): EventLimits {
  if (headerValue(headers, "ce-knativeerrordest") === undefined) return limits;
  return { ...limits, attributeBytes: limits.attributeBytes + ERROR_ATTRIBUTE_BYTES };
}

function wrapMalformed({ body }: Message, id: string): CloudEvent {
  const attributes = {
    specversion: "1.0",
    id,
    source: "millrace",
    type: MALFORMED_TYPE,
    datacontenttype: "application/octet-stream",
  };
  return createEvent(attributes, body);
}

/** Whether an event only wraps a message that is no event. */
export function isMalformed({ attributes }: CloudEvent): boolean {
  return attributes.get("type") === MALFORMED_TYPE;
}

function keptForReplay(content: Content, room: number): HeaderList {
  if (content.kind === "malformed") {
    const own = content.message.headers.filter(([name]) => !/^(nats|millrace)-/i.test(name));
    return [[MALFORMED_HEADERS, encode(own, room)]];
  }
  const overwritten = [...content.event.attributes].filter(([name]) =>
    ERROR_ATTRIBUTES.some((ours) => ours === name),
  );
  return overwritten.length > 0 ? [[OVERWRITTEN, encode(overwritten, room)]] : [];
}

/**
 * Keeps all the pairs or none. With only some, a replay would deliver an event that nobody sent.
 */
function encode(pairs: readonly (readonly [string, AttributeValue])[], room: number): string {
  const text = Buffer.from(JSON.stringify(pairs)).toString("base64");
  return text.length <= room ? text : NOT_KEPT;
}

/**
 * Reverses {@link encode}. Undefined if the pairs were not kept, or someone else wrote the header.
 */
function decode<Value>(text: string | undefined): (readonly [string, Value])[] | undefined {
  if (text === undefined) return [];
  try {
    const pairs = JSON.parse(Buffer.from(text, "base64").toString()) as [string, Value][];
    return pairs.map(([name, value]) => [name, value]);
  } catch {
    return undefined;
  }
}

export function readFailureInfo(headers: HeaderList): FailureInfo {
  const reason = headerValue(headers, REASON);
  const undo = headerValue(headers, UNDO);
  return {
    origin: { uid: headerValue(headers, UID), step: headerValue(headers, STEP) },
    reason: DEAD_REASONS.find((each) => each === reason) ?? "malformed",
    code: headerCount(headers, "ce-knativeerrorcode"),
    attempts: headerCount(headers, ATTEMPTS),
    time: headerValue(headers, TIME) ?? "",
    call: headerValue(headers, CALL),
    undo: UNDO_STATES.find((each) => each === undo),
  };
}

/** Reads a channel's message as a dispatcher does. A NATS producer may have compressed it. */
export function readStored(message: Message, limits: EventLimits): Reading {
  const decoding = decodeNats(withoutProgress(message), limits);
  if (decoding.kind !== "decoded") return decoding;
  return fromNats(decoding.message, withRoomForError(limits, message.headers));
}

/** The start of the last response, or what went wrong if there was none. */
export function responseOfLetter(headers: HeaderList): string {
  return Buffer.from(headerValue(headers, "ce-knativeerrordata") ?? "", "base64").toString();
}

/** The run of a letter's event. A letter of the first release has none. */
export function runOfLetter(headers: HeaderList): string | undefined {
  const run = headerValue(headers, RUN);
  return run !== undefined && isRunId(run) ? run : undefined;
}

/** The request that failed, if a `request` shaped it. */
export function requestOfLetter(headers: HeaderList): string | undefined {
  const encoded = headerValue(headers, REQUEST);
  return encoded && Buffer.from(encoded, "base64").toString();
}

/**
 * The event in a letter. Anyone can publish on an advisory subject, so a message that is not an
 * event is wrapped in one of the type `dev.millrace.malformed`.
 */
export function eventOfLetter(message: Message): CloudEvent {
  const reading = fromNats(withoutProgress(message), NO_LIMITS);
  return reading.kind === "event" ? reading.event : wrapMalformed(message, "unknown");
}

export function readLetter(message: Message): Letter {
  const { headers } = message;
  return { ...readFailureInfo(headers), event: eventOfLetter(message), meta: metaOf(headers) };
}

/**
 * Rebuilds the message as it was before it failed, for a replay, with its hop count reset. Returns
 * undefined if part of it was too large to keep. With `editedData` the subscriber gets a different
 * request, so the message does not keep the failed delivery's `Idempotency-Key`.
 */
export function originalOf(
  message: Message,
  editedData?: Uint8Array,
  progress = sealedProgressOf(message),
): Message | undefined {
  const malformedHeaders = headerValue(message.headers, MALFORMED_HEADERS);
  if (malformedHeaders !== undefined) {
    const headers = decode<string>(malformedHeaders);
    return headers && { headers, body: editedData ?? message.body };
  }

  const { event, meta } = readLetter(message);
  const cleared = ERROR_ATTRIBUTES.map((name) => [name, undefined] as const);
  const overwritten = decode<AttributeValue>(headerValue(message.headers, OVERWRITTEN));
  if (overwritten === undefined) return undefined;
  const original = withAttributes(event, Object.fromEntries([...cleared, ...overwritten]));
  if (editedData === undefined) return pack(original, { ...meta, hops: 0, progress });
  const editedMeta = { ...meta, hops: 0, key: undefined, progress };
  const edited = pack({ ...original, data: editedData }, editedMeta);
  return meta.key ? { ...edited, headers: [...edited.headers, [REPLACES, meta.key]] } : edited;
}

/** For a replay with edited data, the `Idempotency-Key` of the delivery whose place it takes. */
export function replacedKeyOf(headers: HeaderList): string | undefined {
  return headerValue(headers, REPLACES);
}

/** What the letter of a cancelled event says. nginx made up the code, for a client that gave up. */
export const CANCELLED = { code: 499, note: "cancelled by an operator" } as const;
