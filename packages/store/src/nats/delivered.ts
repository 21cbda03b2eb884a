import type { HeaderList } from "@millrace/events";
import type { Msg, MsgImpl } from "@nats-io/transport-node";
import { headersOf } from "./headers.ts";

/** A message that a consumer has handed out. */
export interface Delivered {
  readonly subject: string;
  readonly headers: HeaderList | undefined;
  readonly body: Uint8Array;
  /** Its size, as a pull's `max_bytes` counts it. */
  readonly bytes: number;
  /** Its position in its stream. */
  readonly sequence: number;
  /** When its stream stored it, by the server's clock. */
  readonly storedAtMs: number;
  /** Counts all that its consumer has handed out, repeats too. A gap means one went elsewhere. */
  readonly position: number;
  /** How often the consumer has handed it out, this time included. Not all of those were calls. */
  readonly count: number;
  /** Where its acknowledgement goes. */
  readonly ackSubject: string;
}

/** What a time in nanoseconds has beyond one in milliseconds. */
const NANOSECOND_DIGITS = 6;

/** A pull's own status messages have no reply subject, whatever headers an event may forge. */
export function isStatus(message: Msg): boolean {
  return !message.reply;
}

export function readDelivered(message: Msg): Delivered {
  const ackSubject = message.reply ?? "";
  // $JS.ACK.[DOMAIN.ACCOUNT.]STREAM.CONSUMER.COUNT.SEQUENCE.POSITION.TIME.PENDING
  const tokens = ackSubject.split(".");
  const at = tokens.length === 9 ? 4 : 6;
  return {
    subject: message.subject,
    headers: headersOf(message),
    body: message.data,
    bytes: (message as MsgImpl).size(),
    count: Number(tokens[at]),
    sequence: Number(tokens[at + 1]),
    position: Number(tokens[at + 2]),
    storedAtMs: Number(tokens[at + 3]?.slice(0, -NANOSECOND_DIGITS)),
    ackSubject,
  };
}
