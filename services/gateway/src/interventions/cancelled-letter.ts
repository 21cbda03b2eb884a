import { historyOfStream, nameOf, urisOf, isSubscription } from "@millrace/model";
import {
  causeOf,
  idempotencyKeys,
  keysOfEvent,
  metaOf,
  type Retry,
  type Store,
  writeLetter,
} from "@millrace/store";
import { recordIntervention } from "../dead-letters/record.ts";
import { eventIn } from "../history/runs/summary.ts";
import type { Reader } from "../resources/read/readers.ts";

/** The status that nginx made up for a request whose client gave up. */
const CANCELLED_CODE = 499;
const NOTE = "cancelled by an operator";

/**
 * Stores the dead letter that a dispatcher would, under the same key. So a replay looks to the
 * subscriber like any earlier attempt. Resolves to why there is no letter, or to undefined.
 */
export async function storeCancelledLetter(
  store: Store,
  reader: Reader,
  sequence: number,
  retry: Retry | undefined,
): Promise<string | undefined> {
  const { channelUid, uid, resource, place } = reader;
  const message = await store.channels.get(channelUid, sequence);
  if (message === undefined) return "removed meanwhile";
  const event = eventIn(store, message);
  const run = store.runs.of(channelUid, message);
  const { carried, hops, key: replayedKey } = metaOf(message.headers ?? []);
  const key = idempotencyKeys(store, uid, channelUid)(message);
  const detail = retry?.cause ? `${NOTE}; the last error was ${retry.cause}` : NOTE;

  const letter = writeLetter({
    origin: { uid, step: place.step },
    run,
    content: { kind: "event", event },
    failure: {
      reason: "cancelled",
      destination: destinationOf(store, reader),
      code: CANCELLED_CODE,
      detail: Buffer.from(detail),
    },
    meta: { carried, hops, key: (message.subject === reader.replays && replayedKey) || key },
    attempts: retry?.attempts ?? 0,
    time: new Date(),
  });
  const result = await store.deadLetterStore.add(nameOf(resource), letter, key);
  if (result.kind !== "stored") {
    const isAtLimit = result.kind === "full" && result.bound === "limit";
    return `no dead letter can be stored: ${isAtLimit ? "--max-dead-letters is reached" : causeOf(result)}`;
  }

  recordIntervention(store, reader, {
    run,
    sequence,
    storedAtMs: message.storedAtMs,
    outcome: "dead",
    keys: keysOfEvent(event, historyOfStream(channelUid, store.resources).index),
    particulars: { reason: "cancelled", note: NOTE, letter: result.sequence },
  });
  return undefined;
}

function destinationOf({ resources }: Store, { resource, addresses }: Reader): string {
  const uri =
    isSubscription(resource) && urisOf(resources.recordOf(resource)?.status).subscriberUri;
  return uri || `nats:${addresses[0]}`;
}
