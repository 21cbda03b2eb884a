import type { CloudEvent, Reading } from "@millrace/events";
import {
  type EnvelopeMeta,
  metaOf,
  type Content,
  type Delivered,
  readStored,
  type Store,
} from "@millrace/store";

/** A stored message, read. */
export interface Unpacked {
  readonly reading: Reading;
  readonly event: CloudEvent | undefined;
  /** What its dead letter would hold. */
  readonly content: Content;
  readonly meta: EnvelopeMeta;
}

const UNREADABLE: Reading = { kind: "invalid", message: "its NATS headers are not valid" };

export function unpack({ headers, body }: Delivered, { sizes }: Store): Unpacked {
  const message = { headers: headers ?? [], body };
  const reading = headers ? readStored(message, sizes) : UNREADABLE;
  const event = reading.kind === "event" ? reading.event : undefined;
  const content: Content = event ? { kind: "event", event } : { kind: "malformed", message };
  return { reading, event, content, meta: metaOf(message.headers) };
}
