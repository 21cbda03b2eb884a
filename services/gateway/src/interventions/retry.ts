import { setTimeout as sleep } from "node:timers/promises";
import type { RetryCommand, WaitingResult } from "@millrace/api";
import { Acker, ackSubjectFor, madeDue, mapConcurrently, type Store } from "@millrace/store";
import type { ProgressReporter } from "../http/lines.ts";
import { dueAtMs, pendingRetryOf } from "../queries/waiting.ts";
import { LeftCounter } from "./left.ts";
import { type Selected, selectScheduled, selectWaiting } from "./select-waiting.ts";

/** Dispatchers send their naks in batches. One with the old delay must not come after ours. */
const NAK_DELAY_MS = 250;
const EVENTS_AT_ONCE = 1_000;

const NEEDS_STEP = "waiting for another event; name the step with --step to time them out now";

/** Is told of events as they are made due, since the command can be cut short. */
type OnRetried = (count: number) => void;

/** Makes the chosen events that wait for a retry or a time due now. Their count of attempts stays. */
export async function retryNow(
  store: Store,
  command: RetryCommand,
  progress: ProgressReporter,
  onRetried: OnRetried,
): Promise<WaitingResult> {
  const counter = new LeftCounter();
  // All are chosen before any is woken, or one command could take an event through several waits.
  const scheduled = (await selectScheduled(store, command, progress)).filter(
    ({ step, sequences }) => {
      // To end a `waitFor` is to time it out, which nobody means by retrying a whole flow.
      const isNamed = command.step !== undefined || command.kind === "Subscription";
      const isMeant = step.wait?.kind !== "waitFor" || isNamed || command.scheduledOnly;
      if (!isMeant) counter.add(NEEDS_STEP, sequences.length);
      return isMeant;
    },
  );
  let done = command.scheduledOnly
    ? 0
    : await retryFailed(store, command, counter, progress, onRetried);

  progress.begin(scheduled.reduce((sum, { sequences }) => sum + sequences.length, 0));
  for (const { step, sequences } of scheduled) {
    for (let at = 0; at < sequences.length; at += EVENTS_AT_ONCE) {
      const group = sequences.slice(at, at + EVENTS_AT_ONCE);
      const woken = command.dryRun
        ? group.length
        : (await store.scheduled.wakeAt(step, group, "due")).length;
      done += woken;
      onRetried(woken);
      progress.advance(group.length);
    }
  }
  await store.historyWriter.flush();
  return { done, left: counter.left };
}

async function retryFailed(
  store: Store,
  command: RetryCommand,
  counter: LeftCounter,
  progress: ProgressReporter,
  onRetried: OnRetried,
): Promise<number> {
  const isFiltered = command.where.length > 0 || command.run !== undefined;
  const all = (await selectWaiting(store, command, progress, { withRouter: false })).map((each) => {
    const sequences = each.sequences.filter((sequence) =>
      pendingRetryOf(each.unfinished, sequence),
    );
    const others = each.sequences.length - sequences.length;
    // With no filter, only the events that wait for a retry were meant.
    if (isFiltered) counter.add("waiting for a first attempt, or in a call", others);
    return { ...each, sequences };
  });
  const done = all.reduce((sum, { sequences }) => sum + sequences.length, 0);

  if (!command.dryRun && done > 0) {
    await sleep(NAK_DELAY_MS);
    progress.begin(done);
    for (const selected of all) await makeDue(store, selected, progress, onRetried);
  }
  return done;
}

async function makeDue(
  store: Store,
  { reader, unfinished, sequences }: Selected,
  progress: ProgressReporter,
  onRetried: OnRetried,
): Promise<void> {
  const consumer = store.consumers.ofEvents(reader.channelUid, reader.uid);
  // Under `ordered`, an event waits for its retry in a dispatcher's memory.
  const wake = sequences.filter((sequence) => unfinished.held.has(sequence));
  if (wake.length > 0) await store.dispatchers.ask({ kind: "inFlight", consumer, wake });
  onRetried(wake.length);

  const acker = new Acker(store.jetStream.client);
  const nak = async (sequence: number): Promise<void> => {
    let isWaiting = false;
    await store.retries.update(consumer, sequence, (stored) => {
      // One that has come due by itself may be in a call, and a nak would make a second call.
      isWaiting = stored !== undefined && (dueAtMs(stored) === 0 || dueAtMs(stored) > Date.now());
      return stored && isWaiting ? madeDue(stored) : stored;
    });
    if (isWaiting) acker.nak(ackSubjectFor(consumer, unfinished.consumer, sequence), 0);
    onRetried(1);
    progress.advance(1);
  };
  const inJetStream = sequences.filter((sequence) => !unfinished.held.has(sequence));
  await mapConcurrently(inJetStream, nak, { limit: EVENTS_AT_ONCE, stopOnError: true });
  acker.flush();
}
