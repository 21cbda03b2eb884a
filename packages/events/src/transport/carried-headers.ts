import { type Header, headerBytes, type HeaderList } from "../event/message.ts";

const TRACE_CONTEXT: readonly string[] = ["traceparent", "tracestate"];
const CARRIED_NAME =
  /^(?:traceparent|tracestate|baggage|b3|x-request-id|retry-after|(?:knative|x-b3)-[\w!#$%&'*+.^`|~-]*)$/i;
const PRINTABLE_ASCII = /^[ -~]*$/;
const CARRIED_BYTES_MAX = 8 * 1024;

/**
 * Picks the headers that follow an event from hop to hop, such as trace context, in a form that is
 * valid on both HTTP and NATS. They are optional, so one that is unsafe or does not fit is left
 * out, and the event is still accepted.
 */
export function carriedHeaders(headers: HeaderList): HeaderList {
  const named = headers.filter((header) => CARRIED_NAME.test(header[0]));
  if (named.length === 0) return [];

  const candidates = new Map<string, string>();
  for (const [givenName, value] of named) {
    const name = givenName.toLowerCase();
    if (!candidates.has(name)) candidates.set(name, value);
  }

  const carried: Header[] = [];
  let room = CARRIED_BYTES_MAX;
  // Trace context gets first claim on the room.
  for (const name of new Set([...TRACE_CONTEXT, ...candidates.keys()])) {
    const value = candidates.get(name);
    if (value === undefined || !PRINTABLE_ASCII.test(value)) continue;
    const header: Header = [name, value.trim()];
    const size = headerBytes(header);
    if (size > room) continue;
    carried.push(header);
    room -= size;
  }
  return carried;
}
