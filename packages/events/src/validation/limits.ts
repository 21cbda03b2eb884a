import { natsHeaders } from "../binary-mode/nats-headers.ts";
import type { CloudEvent } from "../event/event.ts";
import { httpMode } from "../event/media-type.ts";
import { headerBytes } from "../event/message.ts";
import { type Refusal, tooLarge } from "../event/reading.ts";

export interface EventLimits {
  readonly dataBytes: number;
  /** The setting to name in the error for too much data, if it is not `--max-event-bytes`. */
  readonly dataSetting?: string | undefined;
  /**
   * Limits the size of the headers that `toNats` would write, in whichever format the event came.
   * So an accepted event fits in a stream, and is accepted again when it is read back.
   */
  readonly attributeBytes: number;
  readonly batchEvents: number;
}

export const NO_LIMITS: EventLimits = {
  dataBytes: Infinity,
  attributeBytes: Infinity,
  batchEvents: Infinity,
};

export function dataSettingOf(limits: EventLimits): string {
  return limits.dataSetting ?? "--max-event-bytes";
}

export function checkSize(event: CloudEvent, limits: EventLimits): Refusal | undefined {
  const dataBytes = event.data?.length ?? 0;
  if (dataBytes > limits.dataBytes) {
    return tooLarge(
      `the data is ${dataBytes} bytes, over the limit of ${limits.dataBytes}; ` +
        `send less or raise ${dataSettingOf(limits)}`,
    );
  }
  if (!attributesFit(event, limits.attributeBytes)) {
    return tooLarge(
      `the attributes, as headers, are over the limit of ${limits.attributeBytes} bytes; ` +
        "move some into the data or raise --max-attribute-bytes",
    );
  }
  return undefined;
}

export function batchTooLong(limits: EventLimits): Refusal {
  return tooLarge(
    `the batch has more than the limit of ${limits.batchEvents} events; ` +
      "split it or raise --max-batch-events",
  );
}

/**
 * The most header bytes that one character of an attribute can cost. Percent-encoding makes up to
 * nine, and a name also pays for the rest of its header line and its entry in `Millrace-Json`.
 */
const HEADER_GROWTH = 12;
/** Room for an implied content type, and for the fixed part of the `Millrace-Json` header. */
const HEADER_ALLOWANCE = 128;

function attributesFit(event: CloudEvent, bytesMax: number): boolean {
  if (bytesMax === Infinity) return true;
  // Encoding only lengthens, so megabytes of attributes can be refused without being encoded.
  let unencoded = 0;
  for (const [name, value] of event.attributes) unencoded += name.length + String(value).length;
  if (unencoded > bytesMax) return false;
  // The usual few hundred characters fit even at the worst growth, so they need no encoding either.
  if (!event.spellings && unencoded * HEADER_GROWTH + HEADER_ALLOWANCE <= bytesMax) return true;
  return natsHeaders(event).reduce((sum, header) => sum + headerBytes(header), 0) <= bytesMax;
}

/** JSON may write a byte as `\u0000`, so a structured event's body can be six times its size. */
const JSON_GROWTH = 6;

/** The size of the largest HTTP body that could hold one event within the limits. */
export function largestBodyBytes(contentType: string | undefined, limits: EventLimits): number {
  if (httpMode(contentType) === "binary") return limits.dataBytes;
  return (limits.dataBytes + limits.attributeBytes) * JSON_GROWTH;
}
