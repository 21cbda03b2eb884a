import { headerValue } from "../nats/headers.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { MESSAGE_ID, ORIGIN } from "../nats/publish.ts";
import { scan, type ScanRange } from "../streams/scan.ts";

/**
 * The last sequence of a range before the first event that has a producer's key. NATS forgets such
 * a key at its next start unless the event is still stored, so that event must stay for the dedupe
 * window. The ids of Millrace's own messages need not: a repeat of one is harmless.
 */
export async function keylessUpTo(
  jetStream: JetStream,
  stream: string,
  range: Pick<ScanRange, "from" | "to">,
): Promise<number> {
  for await (const page of scan(jetStream, {
    stream,
    subjects: [">"],
    headersOnly: true,
    ...range,
  })) {
    const keyed = page.find(
      ({ headers = [] }) => headerValue(headers, MESSAGE_ID) && !headerValue(headers, ORIGIN),
    );
    if (keyed) return keyed.sequence - 1;
  }
  return Math.max(range.to, range.from - 1);
}
