import {
  carriedHeaders,
  type CloudEvent,
  type HeaderList,
  type Message,
  toNats,
} from "@millrace/events";
import { headerCount, headerValue } from "./headers.ts";

const HOPS = "Millrace-Hops";
const KEY = "Millrace-Key";

/** What travels beside an event, and is never part of it. */
export interface Baggage {
  /** Trace context and the other headers that follow an event. */
  readonly carried: HeaderList;
  /** The deliveries that it has been through. */
  readonly hops: number;
  /** On a replayed event: the key of the delivery that failed. */
  readonly key?: string;
}

/** Writes only headers of our own choosing: a forwarded `Nats-` header would act again. */
export function pack(event: CloudEvent, baggage: Baggage): Message {
  const { headers, body } = toNats(event);
  return { headers: headers.concat(baggageHeaders(baggage)), body };
}

function baggageHeaders({ carried, hops, key }: Baggage): HeaderList {
  const headers = [...carried];
  if (hops > 0) headers.push([HOPS, String(hops)]);
  if (key !== undefined) headers.push([KEY, key]);
  return headers;
}

export function baggageOf(headers: HeaderList): Baggage {
  const key = headerValue(headers, KEY);
  return {
    carried: carriedHeaders(headers),
    hops: headerCount(headers, HOPS),
    key: key !== undefined && /^[\w-]{1,64}$/.test(key) ? key : undefined,
  };
}
