import type { HeaderList } from "@millrace/events";
import type { Msg } from "@nats-io/transport-node";
import { headersOf } from "./headers.ts";
import { sizeOf } from "./library-internals.ts";

/** A message that a consumer has delivered, with the metadata from its ack subject. */
export interface Delivered {
  readonly subject: string;
  readonly headers: HeaderList | undefined;
  readonly body: Uint8Array;
  /** Its size, as a pull's `max_bytes` counts it. */
  readonly bytes: number;
  /** The stream sequence. */
  readonly sequence: number;
  /** When the stream stored the message, by the server's clock. */
  readonly storedAtMs: number;
  /**
   * The consumer sequence, which counts every delivery, redeliveries included. A gap in it means
   * that a delivery was lost or went to another replica.
   */
  readonly position: number;
  /**
   * How often this message has been delivered, this time included. A delivery does not always lead
   * to a call, so this is not the number of attempts.
   */
  readonly count: number;
  /** Where its acknowledgement goes. */
  readonly ackSubject: string;
}

/** The digits to drop from a time in nanoseconds to get milliseconds. */
const NANOSECOND_DIGITS = 6;

/**
 * Whether this is the server's status for a pull, rather than a delivery. Only a status lacks a
 * reply subject. The headers are no guide, since a producer could forge a status line.
 */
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
    bytes: sizeOf(message),
    count: Number(tokens[at]),
    sequence: Number(tokens[at + 1]),
    position: Number(tokens[at + 2]),
    storedAtMs: Number(tokens[at + 3]?.slice(0, -NANOSECOND_DIGITS)),
    ackSubject,
  };
}
