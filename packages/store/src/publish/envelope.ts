import {
  carriedHeaders,
  type CloudEvent,
  type HeaderList,
  type Message,
  toNats,
} from "@millrace/events";
import { headerCount, headerValue } from "../nats/headers.ts";
import { MESSAGE_ID, ORIGIN } from "../nats/publish.ts";
import { firstIdOf } from "./duplicates.ts";
import { withProgress } from "./progress.ts";

const HOPS = "Millrace-Hops";
const KEY = "Millrace-Key";
const CONTINUES = "Millrace-Continues";
const ACCEPTED = "Millrace-Accepted";
const INSTRUCTION = "Millrace-Instruction";

/** The envelope metadata: headers that travel with an event, and are never part of the event. */
export interface EnvelopeMeta {
  /** Trace context and the other headers that follow an event. */
  readonly carried: HeaderList;
  /** The number of deliveries that the event has been through. */
  readonly hops: number;
  /** On a replayed event, the `Idempotency-Key` of the delivery that failed. */
  readonly key?: string;
  /** The run's progress, sealed. Only a message for a step of the same flow has it. */
  readonly progress?: Uint8Array;
}

/**
 * Encodes an event and its envelope metadata as a NATS message. No other header is passed on,
 * because JetStream would act on a forwarded `Nats-` header again.
 */
export function pack(event: CloudEvent, meta: EnvelopeMeta): Message {
  const { headers, body } = toNats(event);
  return withProgress({ headers: withMeta(headers, meta), body }, meta.progress);
}

function withMeta(own: HeaderList, { carried, hops, key }: EnvelopeMeta): HeaderList {
  const headers = [...own, ...carried];
  if (hops > 0) headers.push([HOPS, String(hops)]);
  if (key !== undefined) headers.push([KEY, key]);
  return headers;
}

export function metaOf(headers: HeaderList): EnvelopeMeta {
  const key = headerValue(headers, KEY);
  return {
    carried: carriedHeaders(headers),
    hops: headerCount(headers, HOPS),
    key: key !== undefined && /^[\w-]{1,64}$/.test(key) ? key : undefined,
  };
}

/**
 * A step stores an event for itself again when it has more to do later. Such a continuation names
 * the key of the delivery that began the work, so that what the step passes on in the end has one
 * id, however many continuations a crash makes.
 */
export function asContinuation({ headers, body }: Message, key: string): Message {
  return { headers: [...headers, [CONTINUES, key]], body };
}

/** It counts only on a replay subject, where no producer publishes. */
export function continuedKeyOf(headers: HeaderList): string | undefined {
  return headerValue(headers, CONTINUES);
}

/** Tells a `waitFor` when the Broker accepted an event, which can be long before it is routed. */
export function withAcceptedTime({ headers, body }: Message, timeMs: number): Message {
  return { headers: [...headers, [ACCEPTED, String(timeMs)]], body };
}

export function acceptedTimeOf(headers: HeaderList | undefined): number | undefined {
  return headerCount(headers ?? [], ACCEPTED) || undefined;
}

/** Work that whoever stored an event has left to the dispatcher that delivers it. */
export type Instruction =
  /** From a router: a `jsonata` filter has yet to decide whether the event is for this Trigger. */
  | { readonly kind: "filter" }
  /** From a gateway: a WebhookSource's template failed, so the event is to be a dead letter. */
  | { readonly kind: "fail"; readonly cause: string };

const FAIL = "fail ";

/** The instruction stays with this one message. No reply, dead letter or replay inherits it. */
export function withInstruction({ headers, body }: Message, instruction: Instruction): Message {
  const text =
    instruction.kind === "fail"
      ? FAIL + Buffer.from(instruction.cause).toString("base64")
      : instruction.kind;
  return { headers: [...headers, [INSTRUCTION, text]], body };
}

export function instructionOf(headers: HeaderList): Instruction | undefined {
  const text = headerValue(headers, INSTRUCTION);
  if (text === "filter") return { kind: "filter" };
  if (!text?.startsWith(FAIL)) return undefined;
  return { kind: "fail", cause: Buffer.from(text.slice(FAIL.length), "base64").toString() };
}

/**
 * Marks a message that Millrace itself stores under `id`, such as a reply. That message can be
 * stored twice, and both copies must get the same `Idempotency-Key`. So its key is derived from
 * this id, rather than from its stream sequence.
 */
export function withOrigin({ headers, body }: Message, id: string): Message {
  return { headers: [...headers, [ORIGIN, id]], body };
}

/**
 * Reads the id that {@link withOrigin} wrote. A NATS producer can copy or forge the header, so it
 * is trusted only if it matches the message's `Nats-Msg-Id`. JetStream itself already treats two
 * messages with that id as one.
 */
export function originOf(headers: HeaderList): string | undefined {
  const origin = headerValue(headers, ORIGIN);
  return origin && firstIdOf(headerValue(headers, MESSAGE_ID) ?? "") === origin
    ? origin
    : undefined;
}
