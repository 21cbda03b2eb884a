import type { EventLimits } from "@millrace/events";
import { KIB, type Settings } from "@millrace/model";

/**
 * Room for the headers that are not attributes: trace context, the hop count and the message id.
 */
const BESIDE_ATTRIBUTES = 16 * KIB;
/**
 * Room for what a dead letter adds: its error, and for a malformed message a copy of the headers.
 */
const DEAD_LETTER_ADDITIONS = 56 * KIB;

export interface Sizes extends EventLimits {
  /** The largest message that a channel stores. Its dead letter always fits in `max_payload`. */
  readonly messageBytes: number;
}

export function sizesOf(settings: Settings, maxPayload: number): Sizes {
  const { maxEventBytes, maxAttributeBytes, maxBatchEvents } = settings;
  const envelope = maxAttributeBytes + BESIDE_ATTRIBUTES;
  // A NATS producer may send the largest data as base64, in a structured event.
  const wanted = Math.ceil((maxEventBytes * 4) / 3) + envelope;
  const messageBytes = Math.min(wanted, maxPayload - DEAD_LETTER_ADDITIONS);
  const dataBytes = Math.min(maxEventBytes, messageBytes - envelope);
  return {
    dataBytes,
    dataSetting: dataBytes < maxEventBytes ? "the NATS server's max_payload" : undefined,
    attributeBytes: maxAttributeBytes,
    batchEvents: maxBatchEvents,
    messageBytes,
  };
}
