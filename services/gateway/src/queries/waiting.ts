import type { RetryReport } from "@millrace/api";
import type { CloudEvent, Where } from "@millrace/events";
import {
  mapConcurrently,
  type Retry,
  type Store,
  type StoredMessage,
  type Unfinished,
  unfinishedOf,
} from "@millrace/store";
import type { ProgressReporter } from "../http/lines.ts";
import { byChannel, isFor, type Reader } from "../resources/read/readers.ts";
import { type MessageState, messageStateOf, unfinishedRanges } from "./message-state.ts";
import { eventMatching, mergeRanges, readRange } from "./stored-events.ts";

/** An event that one reader has not finished. */
export interface WaitingEvent {
  readonly reader: Reader;
  readonly unfinished: Unfinished;
  readonly message: StoredMessage;
  readonly event: CloudEvent;
  readonly run: string;
  readonly state: Exclude<MessageState, "acknowledged">;
}

export async function backlogAmong(store: Store, readers: readonly Reader[]): Promise<number> {
  const uids = [...byChannel(readers).keys()];
  const backlogs = await Promise.all(uids.map((uid) => store.channels.backlogOf(uid)));
  return backlogs.reduce((sum, backlog) => sum + backlog, 0);
}

/** The matching events that wait for these readers, in the order that events pass them. */
export async function* waitingEvents(
  store: Store,
  readers: readonly Reader[],
  tests: Where,
  progress: ProgressReporter,
): AsyncGenerator<WaitingEvent> {
  for (const [stream, own] of byChannel(readers)) {
    const busy = await busyAmong(store, stream, own);
    if (busy.length === 0) continue;
    const subjects = [...new Set(busy.flatMap(({ unfinished }) => unfinished.consumer.subjects))];
    const last = await store.channels.lastSequenceOf(stream);
    const ranges = mergeRanges(
      busy.flatMap(({ unfinished }) => unfinishedRanges(unfinished, last)),
    );

    for (const range of ranges) {
      for await (const page of readRange(store, stream, range, { subjects })) {
        for (const message of page) yield* waitingAmong(store, busy, message, tests);
        progress.advance(page.length);
      }
    }
  }
}

type Busy = Pick<WaitingEvent, "reader" | "unfinished"> & {
  readonly isWithdrawn: (message: StoredMessage) => boolean;
};

async function busyAmong(
  store: Store,
  stream: string,
  readers: readonly Reader[],
): Promise<Busy[]> {
  await store.bindings.sync();
  const states = await store.channels.busyReadersOf(stream);
  const consumers = new Map(states.map((each) => [each.uid, each]));
  const busy: Busy[] = [];
  await mapConcurrently(readers, async (reader) => {
    const consumer = consumers.get(reader.uid);
    if (consumer === undefined) return;
    const address = store.consumers.ofEvents(stream, reader.uid);
    const withdrawalOf = store.withdrawals.testFor(stream, reader.uid);
    busy.push({
      reader,
      unfinished: await unfinishedOf(store, address, consumer),
      isWithdrawn: (message) => withdrawalOf(message) === "withdrawn",
    });
  });
  return busy.sort((a, b) => readers.indexOf(a.reader) - readers.indexOf(b.reader));
}

function waitingAmong(
  store: Store,
  busy: readonly Busy[],
  message: StoredMessage,
  tests: Where,
): WaitingEvent[] {
  const event = eventMatching(store, message, tests);
  if (event === undefined) return [];
  return busy.flatMap(({ reader, unfinished, isWithdrawn }) => {
    const state = messageStateOf(message.sequence, unfinished);
    if (state === "acknowledged" || !isFor(reader, message) || isWithdrawn(message)) return [];
    const run = store.runs.of(reader.channelUid, message);
    return { reader, unfinished, message, event, run, state };
  });
}

/** The retry that an event waits for. Undefined if it has not failed, or is in a call. */
export function pendingRetryOf({ retries, held }: Unfinished, sequence: number): Retry | undefined {
  return held.get(sequence)?.isBusy ? undefined : retries.get(sequence);
}

export function dueAtMs({ failedAtMs, waitMs }: Retry): number {
  return failedAtMs === 0 ? 0 : failedAtMs + waitMs;
}

export function retryReportOf(retry: Retry): RetryReport {
  const nextAttempt = new Date(Math.max(dueAtMs(retry), Date.now())).toISOString();
  return { attempts: retry.attempts, lastError: retry.cause, nextAttempt };
}
