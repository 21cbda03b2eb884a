import { historyOfStream, nameOf, urisOf, isSubscription } from "@millrace/model";
import {
  CANCELLED,
  causeOf,
  continuedKeyOf,
  hasUnknownCall,
  idempotencyKeys,
  keysOfEvent,
  metaOf,
  type Retry,
  type RunProgress,
  type Store,
  type StoredMessage,
  type UndoState,
  writeLetter,
} from "@millrace/store";
import { recordIntervention } from "../dead-letters/record.ts";
import { eventIn } from "../history/runs/summary.ts";
import type { Reader } from "../resources/read/readers.ts";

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
  const isOwn = message.subject === reader.replays;
  const key =
    (isOwn && continuedKeyOf(message.headers ?? [])) ||
    idempotencyKeys(store, uid, channelUid)(message);
  const idempotencyKey = (isOwn && replayedKey) || key;
  const progress = resource.part && progressAfterCancel(store, run, message, retry, idempotencyKey);
  const detail = retry?.cause
    ? `${CANCELLED.note}; the last error was ${retry.cause}`
    : CANCELLED.note;

  const letter = writeLetter({
    origin: { uid, step: place.step },
    run,
    content: { kind: "event", event },
    failure: {
      reason: "cancelled",
      destination: destinationOf(store, reader),
      code: CANCELLED.code,
      detail: Buffer.from(detail),
      undo: progress && undoStateOf(progress),
    },
    meta: {
      carried,
      hops,
      key: idempotencyKey,
      progress: progress && store.runs.seal(run, progress),
    },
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
    particulars: { reason: "cancelled", note: CANCELLED.note, letter: result.sequence },
  });
  return undefined;
}

function progressAfterCancel(
  { runs }: Store,
  run: string,
  { headers = [], body }: StoredMessage,
  retry: Retry | undefined,
  decisionId: string,
): RunProgress | undefined {
  const progress = runs.progressOf(run, { headers, body });
  const isUnknown = progress?.isUnknown === true || retry?.knownUpTo === -1;
  return progress && { decisionId, ...progress, isUnknown };
}

function undoStateOf(progress: RunProgress): UndoState | undefined {
  if (progress.undoing) return "failed";
  if (!progress.undoable?.length) return undefined;
  return hasUnknownCall(progress) ? "unknown" : "possible";
}

function destinationOf({ resources }: Store, { resource, addresses }: Reader): string {
  const uri =
    isSubscription(resource) && urisOf(resources.recordOf(resource)?.status).subscriberUri;
  return uri || `nats:${addresses[0]}`;
}
