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
import type { ProgressReporter } from "../http/lines.ts";
import { messageStateOf } from "../queries/message-state.ts";
import { storeCancelledLetter } from "./cancelled-letter.ts";
import { continuityCheck } from "./continuity.ts";
import { LeftCounter } from "./left.ts";
import { type Selected, selectWaiting } from "./select-waiting.ts";

const GROUP = 500;
/** If the gateway dies while it holds events, they go on after this long. */
const HOLD_MS = 30_000;
const LETTERS_AT_ONCE = 8;

const IN_A_CALL = "in a call, or perhaps delivered; look again in a moment";
const FINISHED = "finished meanwhile";
const TOO_MANY = `${WITHDRAWALS_MAX} cancelled events have yet to be skipped; resume deliveries, then go on`;

/**
 * Turns waiting events into dead letters, so that no event is both cancelled and delivered, and none
 * is lost if the gateway dies. Each group of events goes through four stages:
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
): Promise<WaitingResult> {
  const checkContinuity = continuityCheck(store);
  const all = await selectWaiting(store, command, progress, { withRouter: true });
  const total = all.reduce((sum, { sequences }) => sum + sequences.length, 0);
  if (command.dryRun) return { done: total, left: [] };

  progress.begin(total);
  const counter = new LeftCounter();
  let done = 0;
  for (const selected of all) {
    for (let at = 0; at < selected.sequences.length; at += GROUP) {
      const sequences = selected.sequences.slice(at, at + GROUP);
      done += await cancelGroup(store, { ...selected, sequences }, counter, checkContinuity);
      progress.advance(sequences.length);
    }
  }
  return { done, left: counter.left };
}

async function cancelGroup(
  store: Store,
  group: Selected,
  counter: LeftCounter,
  checkContinuity: () => void,
): Promise<number> {
  const { reader, sequences, storedByMs } = group;
  const scope = { stream: reader.channelUid, reader: reader.uid };
  const consumer = store.consumers.ofEvents(reader.channelUid, reader.uid);
  if (store.withdrawals.of(scope).size + sequences.length > WITHDRAWALS_MAX) {
    await forgetSkipped(store, group, consumer);
  }
  if (store.withdrawals.of(scope).size + sequences.length > WITHDRAWALS_MAX) {
    counter.add(TOO_MANY, sequences.length);
    return 0;
  }

  const hold: Withdrawal = { storedByMs, heldUntilMs: Date.now() + HOLD_MS };
  const withdrawn: Withdrawal = { storedByMs };
  const cancelled = new Set<number>();
  await mark(store, group, () => hold);
  let unfinished: Unfinished;
  try {
    unfinished = await settledState(store, consumer);
    checkContinuity();
    const cancelOne = async (sequence: number): Promise<void> => {
      const cause =
        obstacleTo(sequence, unfinished) ??
        (await storeCancelledLetter(store, reader, sequence, unfinished.retries.get(sequence)));
      if (cause === undefined) cancelled.add(sequence);
      else counter.add(cause);
    };
    await mapConcurrently(sequences, cancelOne, { limit: LETTERS_AT_ONCE, stopOnError: true });
  } finally {
    await mark(store, group, (sequence) => (cancelled.has(sequence) ? withdrawn : undefined));
    await store.historyWriter.flush();
  }
  checkContinuity();
  await finishDelivered(store, consumer, unfinished, [...cancelled]);
  return cancelled.size;
}

/** Lists or unlists each event of a group. What another `cancel` has withdrawn meanwhile stays so. */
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
async function forgetSkipped(
  store: Store,
  { reader, unfinished }: Selected,
  consumer: ConsumerAddress,
): Promise<void> {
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
