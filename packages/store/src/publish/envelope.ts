import {
  carriedHeaders,
  type CloudEvent,
  type HeaderList,
  type Message,
  toNats,
} from "@millrace/events";
import { firstIdOf } from "./duplicates.ts";
import { headerCount, headerValue } from "../nats/headers.ts";
import { MESSAGE_ID } from "../nats/publish.ts";

const HOPS = "Millrace-Hops";
const KEY = "Millrace-Key";
const ORIGIN = "Millrace-Origin";

/** What travels beside an event, and is never part of it. */
export interface EnvelopeMeta {
  /** Trace context and the other headers that follow an event. */
  readonly carried: HeaderList;
  /** The deliveries that it has been through. */
  readonly hops: number;
  /** On a replayed event: the key of the delivery that failed. */
  readonly key?: string;
}

/** Writes only headers of our own choosing: a forwarded `Nats-` header would act again. */
export function pack(event: CloudEvent, meta: EnvelopeMeta): Message {
  const { headers, body } = toNats(event);
  return { headers: headers.concat(metaHeaders(meta)), body };
}

function metaHeaders({ carried, hops, key }: EnvelopeMeta): HeaderList {
  const headers = [...carried];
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
 * Marks a message that Millrace itself stores under `id`. Such a message can be stored twice, and
 * both copies must lead to the same `Idempotency-Key`, which a sequence could not give.
 */
export function withOrigin({ headers, body }: Message, id: string): Message {
  return { headers: [...headers, [ORIGIN, id]], body };
}

/**
 * Reads back {@link withOrigin}. A NATS producer can copy or write the header, so it counts only
 * beside the same message id, under which JetStream itself takes two messages for one.
 */
export function originOf(headers: HeaderList): string | undefined {
  const origin = headerValue(headers, ORIGIN);
  return origin && firstIdOf(headerValue(headers, MESSAGE_ID) ?? "") === origin
    ? origin
    : undefined;
}
