/** Brings the runs that are to be erased to a stop. */

import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "@millrace/api";
import {
  type ConsumerAddress,
  type Store,
  UnavailableError,
  WITHDRAWALS_MAX,
} from "@millrace/store";
import type { ProgressReporter } from "../http/lines.ts";
import type { RunEventSearch, StreamEvents } from "./erase-search.ts";

const RECHECK_MS = 100;

/** Withdraws the runs' events until no further one appears, and resolves to them all. */
export async function stopRuns(
  store: Store,
  first: readonly StreamEvents[],
  search: RunEventSearch,
  progress: ProgressReporter,
): Promise<StreamEvents[]> {
  if (first.length > 0) await checkPermission(store);
  const all: StreamEvents[] = [];
  for (let latest = first; latest.length > 0; latest = await search.next(progress)) {
    for (const events of latest) await withdraw(store, events, progress);
    all.push(...latest);
  }
  return all;
}

/** NATS does not answer a request that it forbids. Finding that out first leaves every run whole. */
async function checkPermission(store: Store): Promise<void> {
  try {
    await store.channels.probeErasing();
  } catch (error) {
    if (!(error instanceof UnavailableError) || !store.connected) throw error;
    const subject = `${store.jetStream.apiPrefix}.STREAM.MSG.DELETE.*`;
    const advice = `if its permissions list what Millrace may publish, add ${subject}`;
    throw new ApiError(503, `nothing was erased, as NATS does not answer a deletion; ${advice}`);
  }
}

/** Once this resolves, no call is under way for these events, and none will start. */
async function withdraw(
  store: Store,
  { stream, sequences, storedByMs }: StreamEvents,
  progress: ProgressReporter,
): Promise<void> {
  const erased = new Set(sequences);
  const withdrawal = { storedByMs };
  await store.withdrawals.update({ stream }, (list) => {
    const earlier = [...list.keys()].filter((each) => !erased.has(each)).sort((a, b) => b - a);
    const room = Math.max(0, WITHDRAWALS_MAX - erased.size);
    for (const sequence of earlier.slice(room)) list.delete(sequence);
    for (const sequence of sequences) list.set(sequence, withdrawal);
  });
  await store.dispatchers.askAll({ kind: "sync" });

  for (const { uid, inProgress } of await store.consumers.list(stream)) {
    await forgetCancellations(store, { stream, reader: uid }, sequences);
    if (inProgress === 0) continue;
    const consumer = store.consumers.ofEvents(stream, uid);
    await awaitCalls(store, consumer, erased, progress);
    const retrying = [...(await store.retries.all(consumer)).keys()];
    await store.retries.remove(
      consumer,
      retrying.filter((sequence) => erased.has(sequence)),
    );
  }
}

/** Waits for the calls under way. An event that waits for its retry in memory is then woken, to go. */
async function awaitCalls(
  { dispatchers }: Store,
  consumer: ConsumerAddress,
  erased: ReadonlySet<number>,
  progress: ProgressReporter,
): Promise<void> {
  for (;;) {
    const all = await dispatchers.askAll({ kind: "inFlight", consumer });
    const held = all.filter(({ sequence }) => erased.has(sequence));
    if (!held.some(({ isBusy }) => isBusy)) {
      const wake = held.map(({ sequence }) => sequence);
      if (wake.length > 0) await dispatchers.ask({ kind: "inFlight", consumer, wake });
      return;
    }
    progress.advance(0);
    await sleep(RECHECK_MS);
  }
}

/** An erased event leaves JetStream's own count, so it must not be subtracted as cancelled too. */
async function forgetCancellations(
  { withdrawals }: Store,
  scope: { readonly stream: string; readonly reader: string },
  sequences: readonly number[],
): Promise<void> {
  if (!sequences.some((sequence) => withdrawals.of(scope).has(sequence))) return;
  await withdrawals.update(scope, (list) => {
    for (const sequence of sequences) list.delete(sequence);
  });
}
