import type { CloudEvent } from "../event/event.ts";
import { httpMode } from "../event/media-type.ts";
import { headerBytes } from "../event/message.ts";
import { natsHeaders } from "../binary-mode/nats-headers.ts";
import { type Refusal, tooLarge } from "../event/reading.ts";

export interface EventLimits {
  readonly dataBytes: number;
  /** What to raise for more data, where `--max-event-bytes` would not help. */
  readonly dataSetting?: string | undefined;
  /**
   * Bounds the header lines that `toNats` writes, whichever way the event came. So what was accepted
   * fits in a stream, and is accepted again when it is read back.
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

/** A character is at most nine once encoded, and a name also pays for its line and its type's note. */
const HEADER_GROWTH = 12;
/** For an implied content type, and the start of the note. */
const HEADER_ALLOWANCE = 128;

function attributesFit(event: CloudEvent, bytesMax: number): boolean {
  if (bytesMax === Infinity) return true;
  // Encoding only lengthens, so megabytes of attributes can be refused without being encoded.
  let unencoded = 0;
  for (const [name, value] of event.attributes) unencoded += name.length + String(value).length;
  if (unencoded > bytesMax) return false;
  // And the usual few hundred characters fit, however they are encoded.
  if (!event.spellings && unencoded * HEADER_GROWTH + HEADER_ALLOWANCE <= bytesMax) return true;
  return natsHeaders(event).reduce((sum, header) => sum + headerBytes(header), 0) <= bytesMax;
}

/** JSON may spell a byte as `\u0000`, so a structured event can be six times its size. */
const JSON_GROWTH = 6;

/** The most that is worth reading of an HTTP body that holds one event. */
export function largestBodyBytes(contentType: string | undefined, limits: EventLimits): number {
  if (httpMode(contentType) === "binary") return limits.dataBytes;
  return (limits.dataBytes + limits.attributeBytes) * JSON_GROWTH;
}
