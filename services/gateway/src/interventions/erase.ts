import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type EraseCommand, type EraseResult } from "@millrace/api";
import {
  type Position,
  runOfLetter,
  type Store,
  type StoredLetter,
  UnavailableError,
  WITHDRAWALS_MAX,
} from "@millrace/store";
import { Removal } from "../dead-letters/removal.ts";
import type { ProgressReporter } from "../http/lines.ts";
import {
  findMatches,
  lettersOfRuns,
  type Matches,
  RunEventSearch,
  type StreamEvents,
} from "./erase-search.ts";

const RECHECK_MS = 100;

/**
 * Removes whole runs, and overwrites their bytes. The runs are first brought to a stop, since a call
 * that is under way can store a further event. What the filter matched is removed last, so an erasure
 * that is interrupted finds the same runs when it is repeated.
 */
export async function erase(
  store: Store,
  command: EraseCommand,
  progress: ProgressReporter,
): Promise<EraseResult> {
  await store.resources.sync();
  const matches = await findMatches(store, command, progress);
  if (matches.runs.size + matches.letters.size === 0) return { runs: 0, events: 0, deadLetters: 0 };

  const search = new RunEventSearch(store, matches.runs);
  const first = await search.next(progress);
  const found = command.dryRun ? first : await stopRuns(store, first, search, progress);
  const events = found.flatMap(({ stream, sequences }) =>
    sequences.map((sequence) => ({ stream, sequence })),
  );
  const letters = await lettersOfRuns(store, matches, progress);
  const runs = events.length + letters.length > 0 ? countRuns(matches, letters) : 0;
  const result = { runs, events: events.length, deadLetters: letters.length };
  if (command.dryRun) return result;

  await store.dispatchers.ask({ kind: "flush" });
  await store.historyReader.eraseResponses(matches.runs, () => progress.advance(0));
  progress.begin(events.length + letters.length);
  for (const wasMatched of [false, true]) {
    const isEventDue = ({ stream, sequence }: Position): boolean =>
      (matches.events.get(stream)?.has(sequence) ?? false) === wasMatched;
    const isLetterDue = ({ id }: StoredLetter): boolean => matches.letters.has(id) === wasMatched;
    await remove(store, letters.filter(isLetterDue), events.filter(isEventDue), progress);
  }
  return result;
}

/** Withdraws the runs' events until no further one appears, and resolves to them all. */
async function stopRuns(
  store: Store,
  first: readonly StreamEvents[],
  search: RunEventSearch,
  progress: ProgressReporter,
): Promise<StreamEvents[]> {
  if (first[0]) await checkPermission(store, first[0].stream);
  const all: StreamEvents[] = [];
  for (let latest = first; latest.length > 0; latest = await search.next(progress)) {
    for (const events of latest) await withdraw(store, events, progress);
    all.push(...latest);
  }
  return all;
}

/** One at a time, since a stream stores nothing while it overwrites a message. */
async function remove(
  store: Store,
  letters: readonly StoredLetter[],
  events: readonly Position[],
  progress: ProgressReporter,
): Promise<void> {
  const removal = new Removal(store, { overwrite: true });
  for (const letter of letters) {
    await removal.remove([letter]);
    progress.advance(1);
  }
  await removal.finish();
  for (const { stream, sequence } of events) {
    await store.channels.erase(stream, sequence);
    progress.advance(1);
  }
}

/** A dead letter of the first release counts as a run of its own. */
function countRuns({ runs }: Matches, letters: readonly StoredLetter[]): number {
  return runs.size + letters.filter(({ message }) => !runOfLetter(message.headers)).length;
}

/** NATS does not answer a request that it forbids. Finding that out first leaves every run whole. */
async function checkPermission(store: Store, stream: string): Promise<void> {
  try {
    await store.channels.erase(stream, Number.MAX_SAFE_INTEGER);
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
  const withdrawal = { storedByMs };
  await store.withdrawals.update({ stream }, (list) => {
    for (const sequence of sequences) list.set(sequence, withdrawal);
    const newestFirst = [...list.keys()].sort((a, b) => b - a);
    for (const sequence of newestFirst.slice(WITHDRAWALS_MAX)) list.delete(sequence);
  });
  await store.dispatchers.ask({ kind: "sync" });

  const erased = new Set(sequences);
  for (const { uid, inProgress } of await store.consumers.list(stream)) {
    const consumer = store.consumers.ofEvents(stream, uid);
    for (let isBusy = inProgress > 0; isBusy; ) {
      const { held } = await store.dispatchers.ask({ kind: "inFlight", consumer, wake: sequences });
      isBusy = held.some((event) => event.isBusy && erased.has(event.sequence));
      progress.advance(0);
      if (isBusy) await sleep(RECHECK_MS);
    }
    await forgetCancellations(store, { stream, reader: uid }, sequences);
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
