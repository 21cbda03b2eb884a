import type { ResendCommand } from "@millrace/api";
import { where } from "@millrace/events";
import { idempotencyKeys, metaOf, originOf, type Store, type StoredMessage } from "@millrace/store";
import { deadLetterFilterOf } from "../dead-letters/filter.ts";
import { countsWithin, NO_PROGRESS, selectLetters } from "../dead-letters/select.ts";
import { cutoffOf, rangeOf } from "../history/reach.ts";
import { Tracer } from "../history/runs/tracer.ts";
import type { StreamView, Views } from "../history/views.ts";
import type { ProgressReporter } from "../http/lines.ts";
import { messageStateOf } from "../queries/message-state.ts";
import {
  eventMatching,
  mergeRanges,
  type Range,
  readRange,
  sizeOf,
} from "../queries/stored-events.ts";
import { isFor, type Reader } from "../resources/read/readers.ts";
import type { LeftCounter } from "./left.ts";

export const RESEND_ID = "resend.";

const UNFINISHED = "not delivered yet; millrace retry ends the wait for a retry";
const DEAD = "kept among the dead letters; use millrace dead replay";

interface Selection {
  readonly views: Views;
  readonly view: StreamView;
  readonly reader: Reader;
  readonly command: ResendCommand;
  /** No event after this sequence is chosen. */
  readonly upTo: number;
}

/** What has been put on a reader's own subject before. */
export interface Earlier {
  /** The message ids of resends. */
  readonly resent: ReadonlySet<string>;
  /** By run, the sequence of the newest replay with edited data. */
  readonly edited: ReadonlyMap<string, number>;
}

/** `idPrefix` picks the resends whose ids are wanted. */
export async function earlierAt(store: Store, reader: Reader, idPrefix: string): Promise<Earlier> {
  const resent = new Set<string>();
  const edited = new Map<string, number>();
  const range = { subjects: [reader.replays], from: 1, headersOnly: true };
  for await (const page of store.channels.read(reader.channelUid, range)) {
    for (const message of page) {
      const headers = message.headers ?? [];
      const id = originOf(headers) ?? "";
      if (id.startsWith(idPrefix)) resent.add(id);
      // Only an edit takes a replay's key away.
      if (id.startsWith(RESEND_ID) || metaOf(headers).key !== undefined) continue;
      edited.set(store.runs.of(reader.channelUid, message), message.sequence);
    }
  }
  return { resent, edited };
}

/**
 * The sequences of the events to send again, the oldest first. A replay or an earlier resend is only a
 * copy, and is not chosen beside its original. But a replay with edited data takes the original's place.
 */
export async function selectDelivered(
  selection: Selection,
  { edited }: Earlier,
  counter: LeftCounter,
  progress: ProgressReporter,
): Promise<number[]> {
  const { views, view, reader, command } = selection;
  const { store } = views;
  const consumer = view.consumers.get(reader.uid);
  if (consumer === undefined) return [];
  const unfinished = await views.unfinishedAt(view, consumer);
  const deadKeys = await keysOfLetters(store, reader);
  const keyOf = idempotencyKeys(store, reader.uid, view.id);
  const tests = where(command.where ?? []);
  const createdMs = Date.parse(reader.resource.metadata.creationTimestamp);

  const isChosen = (message: StoredMessage): boolean => {
    if (!isFor(reader, message) || message.storedAtMs < createdMs) return false;
    const run = store.runs.of(view.id, message);
    const isMeant = edited.has(run)
      ? edited.get(run) === message.sequence
      : message.subject !== reader.replays;
    return (
      isMeant && (command.run ?? run) === run && eventMatching(store, message, tests) !== undefined
    );
  };

  const ranges = await rangesFor(selection);
  const subjects = consumer.subjects;
  const sequences: number[] = [];
  progress.begin(sizeOf(ranges));
  for (const range of ranges) {
    for await (const page of readRange(store, view.id, range, { subjects })) {
      for (const message of page.filter(isChosen)) {
        if (deadKeys.has(keyOf(message))) counter.add(DEAD);
        else if (messageStateOf(message.sequence, unfinished) !== "acknowledged")
          counter.add(UNFINISHED);
        else sequences.push(message.sequence);
      }
      progress.advance(page.length);
    }
  }
  return sequences;
}

async function rangesFor({ views, view, reader, command, upTo }: Selection): Promise<Range[]> {
  const { run } = command;
  const bounds = await rangeOf(views.store, view, command, run === undefined ? cutoffOf(view) : 0);
  const to = Math.min(bounds.to, upTo);
  if (run === undefined) return mergeRanges([{ from: bounds.from, to }]);

  const [trace] = await new Tracer(views).trace([{ run }]);
  const own = trace?.deliveries.filter((delivery) => delivery.reader.uid === reader.uid) ?? [];
  return mergeRanges(
    own.map(({ sequence }) => ({
      from: Math.max(sequence, bounds.from),
      to: Math.min(sequence, to),
    })),
  );
}

async function keysOfLetters(store: Store, { place }: Reader): Promise<Set<string | undefined>> {
  const scope = { kind: place.kind, namespace: place.namespace, name: place.subscription };
  const filter = deadLetterFilterOf(store.resources, scope, await countsWithin(store, scope));
  const keys = new Set<string | undefined>();
  for await (const page of selectLetters(store, filter, NO_PROGRESS)) {
    for (const { message } of page) keys.add(metaOf(message.headers).key);
  }
  return keys;
}
