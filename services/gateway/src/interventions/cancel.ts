import { ApiError, type WaitingCommand, type WaitingResult } from "@millrace/api";
import {
  Acker,
  ackSubjectFor,
  type ConsumerAddress,
  mapConcurrently,
  type Store,
  type Unfinished,
  unfinishedOf,
  type Withdrawal,
  WITHDRAWALS_MAX,
} from "@millrace/store";
import { NO_PROGRESS } from "../dead-letters/select.ts";
import type { ProgressReporter } from "../http/lines.ts";
import { messageStateOf } from "../queries/message-state.ts";
import { storeCancelledLetter } from "./cancelled-letter.ts";
import { continuityCheck } from "./continuity.ts";
import { LeftCounter } from "./left.ts";
import {
  type Selected,
  type SelectedScheduled,
  selectScheduled,
  selectWaiting,
} from "./select-waiting.ts";

const GROUP = 1_000;
/** If the gateway dies while it holds events, they go on after this long. */
const HOLD_MS = 30_000;
const LETTERS_AT_ONCE = 8;

const IN_A_CALL = "in a call, or perhaps delivered; look again in a moment";
const FINISHED = "finished meanwhile";
const TOO_MANY = `over the limit of ${WITHDRAWALS_MAX} cancelled events that have yet to be skipped; resume deliveries, then go on`;

/** What the parts of one `cancel` share. */
interface Work {
  readonly store: Store;
  readonly counter: LeftCounter;
  readonly progress: ProgressReporter;
  readonly checkContinuity: () => void;
  readonly onCancelled: (count: number) => void;
}

/**
 * Turns waiting events into dead letters, so that no event is both cancelled and delivered, and none
 * is lost if the gateway dies. A reader's events go through four stages, the last three in groups:
 *
 * 1. They are held. Once every dispatcher has confirmed that, none of them starts a call.
 * 2. Those that are finished, or already in a call, are left out.
 * 3. The others' dead letters are stored.
 * 4. Only then are they withdrawn for good, and the rest let go.
 */
export async function cancel(
  store: Store,
  command: WaitingCommand,
  progress: ProgressReporter,
  onCancelled: (count: number) => void,
): Promise<WaitingResult> {
  const checkContinuity = continuityCheck(store);
  const all = await selectWaiting(store, command, progress, { withRouter: true });
  const scheduled = await selectScheduled(store, command, progress);
  const total = [...all, ...scheduled].reduce((sum, { sequences }) => sum + sequences.length, 0);
  if (command.dryRun) return { done: total, left: [] };

  progress.begin(total);
  const work = { store, counter: new LeftCounter(), progress, checkContinuity, onCancelled };
  let done = 0;
  for (const selected of all) done += await cancelAt(work, await withinLimit(work, selected));
  for (const selected of scheduled) done += await cancelScheduled(work, selected);
  return { done, left: work.counter.left };
}

/**
 * Wakes each event as cancelled. Only one waking of an event counts, so that settles the race with its
 * timer. A dispatcher makes a dead letter of such an event. It may be paused, so this does that too.
 */
async function cancelScheduled(
  work: Work,
  { reader, step, sequences }: SelectedScheduled,
): Promise<number> {
  const { store, counter, progress } = work;
  let done = 0;
  for (let at = 0; at < sequences.length; at += GROUP) {
    const group = sequences.slice(at, at + GROUP);
    const woken = await store.scheduled.wakeAt(step, group, "cancelled");
    const ours = woken.filter(({ isRepeat }) => !isRepeat).map(({ sequence }) => sequence);
    counter.add(FINISHED, group.length - ours.length);
    done += ours.length;
    work.onCancelled(ours.length);
    progress.advance(group.length);

    const last = await store.channels.get(reader.channelUid, Math.max(...ours, 1));
    if (ours.length === 0 || last === undefined) continue;
    const consumer = store.consumers.ofEvents(reader.channelUid, reader.uid);
    const unfinished = await settledState(store, consumer);
    const selected = { reader, unfinished, sequences: ours, storedByMs: last.storedAtMs };
    const unreported = {
      ...work,
      counter: new LeftCounter(),
      progress: NO_PROGRESS,
      onCancelled: () => undefined,
    };
    await cancelAt(unreported, await withinLimit(unreported, selected));
  }
  return done;
}

/** As many of the events as the reader's list of withdrawals has room for. */
async function withinLimit({ store, counter }: Work, selected: Selected): Promise<Selected> {
  const { reader, sequences } = selected;
  const room = (): number =>
    WITHDRAWALS_MAX - store.withdrawals.of({ stream: reader.channelUid, reader: reader.uid }).size;
  if (room() < sequences.length) await forgetSkipped(store, selected);
  const fitting = sequences.slice(0, Math.max(0, room()));
  counter.add(TOO_MANY, sequences.length - fitting.length);
  return { ...selected, sequences: fitting };
}

async function cancelAt(work: Work, selected: Selected): Promise<number> {
  const { store, progress } = work;
  const { reader, sequences, storedByMs } = selected;
  const consumer = store.consumers.ofEvents(reader.channelUid, reader.uid);
  const cancelled = new Set<number>();
  const withdrawn: Withdrawal = { storedByMs };
  /** Withdraws what has been cancelled, and holds the events from this index on for a while more. */
  const markHoldingFrom = (index: number): Promise<void> => {
    const hold: Withdrawal = { storedByMs, heldUntilMs: Date.now() + HOLD_MS };
    const firstHeld = sequences[index] ?? Number.POSITIVE_INFINITY;
    return mark(store, selected, (sequence) => {
      if (cancelled.has(sequence)) return withdrawn;
      return sequence >= firstHeld ? hold : undefined;
    });
  };

  await markHoldingFrom(0);
  try {
    for (let at = 0; at < sequences.length; at += GROUP) {
      const group = sequences.slice(at, at + GROUP);
      const unfinished = await settledState(store, consumer);
      await storeLetters(work, { ...selected, sequences: group, unfinished }, cancelled);
      await markHoldingFrom(at + GROUP);
      work.checkContinuity();
      const finished = group.filter((sequence) => cancelled.has(sequence));
      await finishDelivered(store, consumer, unfinished, finished);
      progress.advance(group.length);
    }
  } catch (error) {
    await markHoldingFrom(sequences.length);
    throw error;
  } finally {
    await store.historyWriter.flush();
  }
  return cancelled.size;
}

/** Adds to `cancelled` each event whose dead letter is stored. */
async function storeLetters(
  { store, counter, checkContinuity, onCancelled }: Work,
  { reader, sequences, unfinished }: Selected,
  cancelled: Set<number>,
): Promise<void> {
  const cancelOne = async (sequence: number): Promise<void> => {
    checkContinuity();
    const cause =
      obstacleTo(sequence, unfinished) ??
      (await storeCancelledLetter(store, reader, sequence, unfinished.retries.get(sequence)));
    if (cause !== undefined) return counter.add(cause);
    cancelled.add(sequence);
    onCancelled(1);
  };
  await mapConcurrently(sequences, cancelOne, { limit: LETTERS_AT_ONCE, stopOnError: true });
}

/** Lists or unlists each event. What another `cancel` has withdrawn meanwhile stays so. */
function mark(
  { withdrawals }: Store,
  { reader, sequences, storedByMs }: Selected,
  withdrawalOf: (sequence: number) => Withdrawal | undefined,
): Promise<void> {
  return withdrawals.update({ stream: reader.channelUid, reader: reader.uid }, (list) => {
    for (const sequence of sequences) {
      const [listed, wanted] = [list.get(sequence), withdrawalOf(sequence)];
      const isWithdrawn = listed && !listed.heldUntilMs && listed.storedByMs >= storedByMs;
      if (isWithdrawn) continue;
      if (wanted) list.set(sequence, wanted);
      else list.delete(sequence);
    }
  });
}

/** The consumer's state, read after every dispatcher has learnt of the hold. */
async function settledState(store: Store, consumer: ConsumerAddress): Promise<Unfinished> {
  await store.dispatchers.askAll({ kind: "sync" });
  const state = await store.consumers.at(consumer);
  if (state === undefined) throw new ApiError(409, "the Subscription was deleted meanwhile");
  return unfinishedOf(store, consumer, state);
}

function obstacleTo(sequence: number, unfinished: Unfinished): string | undefined {
  const state = messageStateOf(sequence, unfinished);
  if (state === "acknowledged") return FINISHED;
  if (state === "waiting") return undefined;
  // An event that nobody accounts for may have been delivered, with its ack still on the way.
  const isIdle = unfinished.sequences.has(sequence) && !unfinished.held.get(sequence)?.isBusy;
  return isIdle ? undefined : IN_A_CALL;
}

/** Takes the events that JetStream has delivered out of the backlog now, and not when they are due. */
async function finishDelivered(
  store: Store,
  consumer: ConsumerAddress,
  { consumer: state, retries }: Unfinished,
  cancelled: readonly number[],
): Promise<void> {
  const delivered = cancelled.filter((sequence) => sequence <= state.deliveredUpTo);
  if (delivered.length === 0) return;
  await new Acker(store.jetStream.client).ack(
    delivered.map((sequence) => ({ ...ackSubjectFor(consumer, state, sequence), verb: "term" })),
  );
  await store.dispatchers.ask({ kind: "inFlight", consumer, wake: delivered });
  await store.retries.remove(
    consumer,
    delivered.filter((sequence) => retries.has(sequence)),
  );
}

/** Drops the entries of events that the reader has passed, unless a dispatcher still holds them. */
async function forgetSkipped(store: Store, { reader, unfinished }: Selected): Promise<void> {
  const consumer = store.consumers.ofEvents(reader.channelUid, reader.uid);
  const { held, isUnanimous } = await store.dispatchers.ask({ kind: "inFlight", consumer });
  if (!isUnanimous) return;
  const inMemory = new Set(held.map(({ sequence }) => sequence));
  const { ackedUpTo } = (await store.consumers.at(consumer)) ?? unfinished.consumer;
  await store.withdrawals.update({ stream: reader.channelUid, reader: reader.uid }, (list) => {
    for (const sequence of list.keys()) {
      if (sequence <= ackedUpTo && !inMemory.has(sequence)) list.delete(sequence);
    }
  });
}
